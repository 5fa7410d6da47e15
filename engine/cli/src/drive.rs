//! The `drive` command: another program plays every seat through standard input and output.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use gemlock_core::{Command, Game, Held, Input, Seat, Setup, Simulation};
use gemlock_runtime::local::LocalMatch;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::arguments::with_derived_id;
use crate::{Error, Games, MatchArguments, Run, Status, replay, standings, terminal};

const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_STEP_FRAMES: u32 = 100_000;

/// The options of `drive`.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Requests, each answered by one line:
  {"seat":0,"command":"ready"}   Run one frame with this command of the game
  {"seat":0,"held":…}            Run one frame, and hold these controls from it on
  {"step":30}                    Run up to 100,000 frames, and give the frame and hash
  {"observe":true}               Give the whole state and the standings

Example:
  printf '{"step":30}\n{"observe":true}\n' | gemlock drive --players 2"#)]
pub struct Drive {
    #[command(flatten)]
    play: MatchArguments,
    /// Record a replay; one that is already there is kept under a numbered name
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Run for Drive {
    fn run(self, games: &Games) -> Result<Status, Error> {
        (games.0.find(self.play.game.as_deref())?.front.drive)(&self)
    }
}

pub(crate) fn run<G: Game>(command: &Drive) -> Result<Status, Error> {
    let setup = with_derived_id(command.play.setup::<G>()?, "drive");
    let mut simulation = Simulation::<G>::new(&setup)?;
    simulation.listen();
    let recording = replay::record_at(command.out.as_slice(), &setup)?;
    let inputs = vec![Input::IDLE; setup.players.len()];
    let mut driven =
        DrivenMatch { setup, game: LocalMatch::new(simulation, Vec::new(), recording), inputs };

    let (mut requests, mut line) = (io::stdin().lock(), Vec::new());
    let unreadable = |error| Error::new(format_args!("cannot read the requests: {error}"));
    while read_line(&mut requests, &mut line).map_err(unreadable)? {
        let answer = match parse::<G>(&line, driven.inputs.len()) {
            Ok(None) => continue,
            Ok(Some(request)) => driven.answer(request),
            Err(problem) => json!({ "ok": false, "error": problem }),
        };
        if !terminal::stream(&terminal::escape_json(&format!("{answer}\n")))? {
            break;
        }
    }
    let crash = driven.game.world().crash().map(ToString::to_string);
    driven.game.finish()?;
    let Some(crash) = crash else { return Ok(Status::Fine) };
    terminal::error(crash);
    Ok(Status::Failed)
}

/// Reads a line, but keeps at most one byte over the limit. `false` at the end of the input.
fn read_line(requests: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = requests.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length > MAX_LINE_BYTES {
        requests.skip_until(b'\n')?;
    }
    Ok(length > 0)
}

enum Request {
    Play { seat: Seat, command: Box<Command>, held: Option<Held> },
    Step(u32),
    Observe,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RequestFields {
    seat: Option<usize>,
    command: Option<Json>,
    held: Option<Json>,
    step: Option<u64>,
    observe: Option<bool>,
}

/// `None` for a blank line.
fn parse<G: Game>(line: &[u8], players: usize) -> Result<Option<Request>, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("a request has at most {MAX_LINE_BYTES} bytes"));
    }
    let text = gemlock_text::decode(line).map_err(|_| "a request must be UTF-8 text")?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let object: serde_json::Map<_, _> = serde_json::from_str(&text).map_err(|e| e.to_string())?;
    Ok(Some(match read("request", object.into())? {
        RequestFields { seat: Some(seat), command, held, step: None, observe: None }
            if command.is_some() || held.is_some() =>
        {
            let unknown = || format!("there is no seat {seat}: the seats are 0 to {}", players - 1);
            let seat = Seat::all(players).nth(seat).ok_or_else(unknown)?;
            let command = command.map(|json| read::<G::Command>("command", json)).transpose()?;
            let command = command.as_ref().map_or(Ok(Command::EMPTY), Command::pack);
            let held = held.map(|json| read::<G::Held>("held", json)).transpose()?;
            let held = held.map(Held::of::<G>).transpose().map_err(|error| error.to_string())?;
            let command = command.map_err(|error| error.to_string())?;
            Request::Play { seat, command: Box::new(command), held }
        }
        RequestFields {
            step: Some(frames),
            seat: None,
            command: None,
            held: None,
            observe: None,
        } => {
            let frames = u32::try_from(frames).ok().filter(|&frames| frames <= MAX_STEP_FRAMES);
            Request::Step(frames.ok_or(format!("a step has at most {MAX_STEP_FRAMES} frames"))?)
        }
        RequestFields {
            observe: Some(true),
            seat: None,
            command: None,
            held: None,
            step: None,
        } => Request::Observe,
        _ => {
            let forms =
                r#"{"seat":N,"command":…}, {"seat":N,"held":…}, {"step":N}, {"observe":true}"#;
            return Err(format!("a request is one of {forms}"));
        }
    }))
}

fn read<T: DeserializeOwned>(what: &str, json: Json) -> Result<T, String> {
    serde_json::from_value(json).map_err(|error| format!("in the {what}: {error}"))
}

struct DrivenMatch<G: Game> {
    setup: Setup,
    game: LocalMatch<G>,
    /// The next frame's inputs.
    inputs: Vec<Input>,
}

impl<G: Game> DrivenMatch<G> {
    fn answer(&mut self, request: Request) -> Json {
        match request {
            Request::Play { .. } if self.game.is_over() => {
                json!({ "ok": false, "refused": "match_over" })
            }
            Request::Play { seat, command, held } => {
                let input = &mut self.inputs[seat.index()];
                *input = Input { command: *command, held: held.unwrap_or(input.held), ..*input };
                self.step();
                let mut refusals = self.game.world().events().iter().filter_map(G::refusal);
                match refusals.find(|(refused, _)| *refused == seat) {
                    Some((_, reason)) => json!({ "ok": false, "refused": reason }),
                    None => json!({ "ok": true }),
                }
            }
            Request::Step(frames) => {
                let target = self.game.world().frame() + frames;
                while self.game.world().frame() < target && !self.game.is_over() {
                    self.step();
                }
                let reached = self.game.checkpoint();
                let hash = reached.hash.to_string();
                json!({ "ok": true, "frame": reached.frame, "hash": hash, "over": self.game.is_over() })
            }
            Request::Observe => {
                let world = self.game.world();
                let standings = standings::to_json(&world.outcome().standings, &self.setup);
                json!({ "ok": true, "frame": world.frame(), "state": world.to_json(), "standings": standings })
            }
        }
    }

    fn step(&mut self) {
        let was_recording = self.game.check_recording().is_ok();
        self.game.step(|seat| self.inputs[seat.index()]);
        if was_recording && let Err(error) = self.game.check_recording() {
            terminal::warn(format_args!("the match is no longer recorded: {error}"));
        }
        self.inputs.iter_mut().for_each(|input| *input = input.predict_next());
    }
}
