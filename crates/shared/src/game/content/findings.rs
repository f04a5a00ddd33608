//! Gathers faults. Past a limit it only counts them, so that a file full of faults costs no more than
//! it takes to read.

use std::{cell::RefCell, collections::BTreeMap, fmt::Display, ops::Range};

use bevy::math::Vec2;

use super::{
    demands::{Demand, Demands},
    fault::{Fault, Faults, Severity},
};
use crate::teleport::Space;

/// The most errors that are listed, and the most warnings.
const MOST: usize = 200;
/// The most of each in one file, so that it cannot hide the others.
const MOST_IN_A_FILE: usize = 50;

#[derive(Default)]
pub(super) struct Findings(RefCell<Gathered>);

#[derive(Default)]
struct Gathered {
    faults: Faults,
    listed: BTreeMap<Severity, usize>,
    listed_by_file: BTreeMap<(Severity, String), usize>,
    /// The points that each file names, by where in it they are written.
    spots: BTreeMap<String, BTreeMap<usize, (Space, Vec2)>>,
    /// `None` unless they are wanted.
    demands: Option<Demands>,
}

impl Findings {
    pub(super) fn add(&self, fault: Fault) {
        self.add_with(fault.severity, &fault.file.clone(), || fault);
    }

    /// `describe` is called only if the fault will be listed. Put in it whatever is costly: finding a
    /// line, or a near miss.
    pub(super) fn add_with(
        &self,
        severity: Severity,
        file: &str,
        describe: impl FnOnce() -> Fault,
    ) {
        let Gathered { faults, listed, listed_by_file, .. } = &mut *self.0.borrow_mut();
        let listed = listed.entry(severity).or_default();
        let in_file =
            (*listed < MOST).then(|| listed_by_file.entry((severity, file.into())).or_default());
        match (in_file.filter(|count| **count < MOST_IN_A_FILE), severity) {
            (Some(in_file), _) => {
                (*listed, *in_file) = (*listed + 1, *in_file + 1);
                faults.listed.push(describe());
            }
            (None, Severity::Error) => faults.unlisted_errors += 1,
            (None, Severity::Warning) => faults.unlisted_warnings += 1,
        }
    }

    /// What `read` demands of the files.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn demands_of(&self, read: impl FnOnce()) -> Demands {
        self.0.borrow_mut().demands = Some(Vec::new());
        read();
        self.0.borrow_mut().demands.take().unwrap_or_default()
    }

    pub(super) fn errors(&self) -> usize {
        self.0.borrow().faults.errors()
    }

    /// Those that have an error so far. `None` if there have been too many to list.
    pub(super) fn faulty_files(&self) -> Option<Vec<String>> {
        let Gathered { listed, listed_by_file, .. } = &*self.0.borrow();
        let files = listed_by_file.keys().filter(|(severity, _)| *severity == Severity::Error);
        let is_whole = listed.get(&Severity::Error).is_none_or(|&count| count < MOST);
        is_whole.then(|| files.map(|(_, file)| file.clone()).collect())
    }

    pub(super) fn finish(self) -> Faults {
        let Gathered { mut faults, spots, .. } = self.0.into_inner();
        for fault in &mut faults.listed {
            let Some(spots) = spots.get(&fault.file) else { continue };
            let nearest = spots.range(..=fault.offset).next_back().or(spots.first_key_value());
            fault.spot = nearest.map(|(_, spot)| spot.clone());
        }
        faults.listed.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        faults
    }
}

/// One file being read.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    pub(super) findings: &'a Findings,
}

impl Document<'_> {
    pub(super) fn note_demand(self, start: Option<usize>, demand: impl FnOnce() -> Demand) {
        if let Some(demands) = &mut self.findings.0.borrow_mut().demands {
            demands.push((self.path.into(), start, demand()));
        }
    }

    pub(super) fn note_spot(&self, offset: usize, spot: (Space, Vec2)) {
        let spots = &mut self.findings.0.borrow_mut().spots;
        spots.entry(self.path.into()).or_default().insert(offset, spot);
    }

    pub(super) fn report(
        &self,
        severity: Severity,
        span: Range<usize>,
        message: impl Display,
        help: impl FnOnce() -> Option<String>,
    ) {
        self.findings.add_with(severity, self.path, || {
            Fault::new(severity, self.path, message).at(self.text, span).help(help())
        });
    }
}
