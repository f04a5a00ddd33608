use std::process::ExitCode;

/// Each figure beside its target, printed as a Markdown table.
#[derive(Default)]
pub struct Scorecard {
    rows: Vec<String>,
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

    fn add(&mut self, measure: &str, figure: String, target: String, met: bool) {
        self.missed |= !met;
        let verdict = if met { "met" } else { "**missed**" };
        self.rows.push(format!("| {measure} | {figure} | {target} | {verdict} |"));
    }

    /// It fails if any target was missed.
    pub fn finish(self) -> ExitCode {
        println!("\n| Measure | Figure | At most | |\n|---|---|---|---|\n{}", self.rows.join("\n"));
        if self.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// To three figures, or to the unit.
fn brief(number: f64) -> String {
    let decimals =
        if number.fract() == 0.0 { 0.0 } else { (2.0 - number.abs().log10().floor()).max(0.0) };
    format!("{number:.*}", decimals as usize)
}
