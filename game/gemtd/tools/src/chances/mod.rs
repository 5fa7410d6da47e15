//! `gemlock fit-chances`: fits the coach's chances of winning on bot matches, and tests them on others.

mod calibration;
mod logit;
mod matches;

use std::path::PathBuf;

use gemlock_cli::terminal::{self, Progress, TextTable};
use gemlock_cli::{Error, Games, OutputFile, Run, Status};
use gemlock_gemtd::coach::{Feature, Model};
use serde_json::json;

use self::calibration::Calibration;
use self::matches::{FORMATS, PlayedMatch};

/// The first seed of the matches that the model is fitted on.
const FITTING_SEED: u64 = 1;
/// The first seed of the matches that it is tested on.
const HELD_OUT_SEED: u64 = 1_000_001;

/// The arguments of `gemlock fit-chances`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  gemlock fit-chances --matches 20 --out weights.json")]
pub struct FitChances {
    /// The number of matches of each format to fit on, and of others to test on
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    matches: u32,
    /// Write the fitted weights to this file, and test those [default: test the built-in weights]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Run for FitChances {
    fn run(self, _: &Games) -> Result<Status, Error> {
        let is_weights = |start: &[u8]| {
            start
                .trim_ascii_start()
                .get(1..)
                .is_some_and(|it| it.trim_ascii_start().starts_with(b"\"survival\""))
        };
        let out = self.out.as_deref().map(|path| OutputFile::new(path, "json", is_weights));
        let out = out.transpose()?;
        let all = 2 * FORMATS.len() as u64 * u64::from(self.matches);
        let progress = Progress::items("Playing", all);
        let fitting = PlayedMatch::series(FITTING_SEED, self.matches, &progress)?;
        let held_out = PlayedMatch::series(HELD_OUT_SEED, self.matches, &progress)?;
        drop(progress);

        let model = match out {
            Some(out) => {
                let model = logit::fit(&fitting, |_| true);
                out.write(weights_text(&model).as_bytes())?;
                model
            }
            None => Model::fitted(),
        };
        let lives_alone = logit::fit(&fitting, Feature::needs_only_lives);
        self.report(&Calibration::of(&model, &lives_alone, &held_out))
    }
}

/// The model as JSON, with a line for each feature.
fn weights_text(model: &Model) -> String {
    format!("{:#}\n", json!(model)).replace("\n      ", " ").replace("\n    ]", " ]")
}

impl FitChances {
    fn report(&self, calibration: &Calibration) -> Result<Status, Error> {
        let ok = calibration.beats_lives_alone();
        let mut scores = TextTable::new(["Matches", "Coach", "Lives alone"]);
        for (name, [coach, lives]) in &calibration.scores {
            scores.row([name.clone(), format!("{coach:.4}"), format!("{lives:.4}")]);
        }
        let mut bins = TextTable::new(["Chance", "Forecasts", "Mean", "Won"]);
        for bin in &calibration.bins {
            let percent = |share: f64| format!("{:.1}%", 100.0 * share);
            bins.row([
                bin.name(),
                bin.forecasts.to_string(),
                percent(bin.mean()),
                percent(bin.won()),
            ]);
        }
        if self.json {
            let score = |(name, [coach, lives]): &(String, [f64; 2])| json!({ "matches": name, "coach": coach, "lives_alone": lives });
            let bin = |it: &calibration::Bin| json!({ "chance": it.name(), "forecasts": it.forecasts, "mean": it.mean(), "won": it.won() });
            terminal::print_json(&json!({
                "ok": ok,
                "matches": self.matches,
                "brier": calibration.scores.iter().map(score).collect::<Vec<_>>(),
                "calibration": calibration.bins.iter().map(bin).collect::<Vec<_>>(),
            }))?;
        } else {
            let verdict = if ok { "beats" } else { "does not beat" };
            terminal::print(&format!(
                "Brier score on held-out seeds; lower is better\n{scores}\n{bins}\nThe coach {verdict} \
                 a model of lives alone. Matches a format: {}.\n",
                self.matches
            ))?;
        }
        Ok(if ok { Status::Fine } else { Status::Failed })
    }
}
