use std::{process::ExitCode, time::Duration};

use crate::gauges::ms;

/// Each figure beside its target, printed as a Markdown table.
#[derive(Default)]
pub struct Scorecard {
    rows: Vec<String>,
    features: Vec<String>,
    missed: bool,
}

impl Scorecard {
    pub fn ratio(&mut self, measure: &str, ours: f64, baseline: f64, most: f64) {
        let ratio = ours / baseline;
        let figure = format!("{} to {}: {} ×", brief(ours), brief(baseline), brief(ratio));
        self.add(measure, figure, format!("{most} ×"), ratio <= most);
    }

    pub fn limit(&mut self, measure: &str, figure: f64, most: f64) {
        self.add(measure, brief(figure), most.to_string(), figure <= most);
    }

    /// A feature's time on a small input, and on one ten times as large. Its cost may grow no faster than that.
    pub fn feature(&mut self, feature: &str, interface: &str, runs: [(String, Duration); 2]) {
        let ratio = runs[1].1.div_duration_f64(runs[0].1);
        self.missed |= ratio > 10.0;
        let verdict = if ratio > 10.0 { ", **missed**" } else { "" };
        let [small, large] = runs.map(|(input, time)| format!("{input} | {} ms", brief(ms(time))));
        self.features.push(format!(
            "| {feature} | {interface} | {small} | {large} | {} ×{verdict} |",
            brief(ratio)
        ));
    }

    fn add(&mut self, measure: &str, figure: String, target: String, met: bool) {
        self.missed |= !met;
        let verdict = if met { "met" } else { "**missed**" };
        self.rows.push(format!("| {measure} | {figure} | {target} | {verdict} |"));
    }

    /// It fails if any target was missed.
    pub fn finish(self) -> ExitCode {
        print_table(&["Measure", "Figure", "At most", ""], &self.rows);
        print_table(
            &["Feature", "Interface", "Small", "Time", "Large", "Time", "Growth"],
            &self.features,
        );
        if self.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

fn print_table(headings: &[&str], rows: &[String]) {
    if !rows.is_empty() {
        println!(
            "\n| {} |\n{}|\n{}",
            headings.join(" | "),
            "|---".repeat(headings.len()),
            rows.join("\n")
        );
    }
}

/// To three figures, or to the unit.
fn brief(number: f64) -> String {
    let decimals =
        if number.fract() == 0.0 { 0.0 } else { (2.0 - number.abs().log10().floor()).max(0.0) };
    format!("{number:.*}", decimals as usize)
}
