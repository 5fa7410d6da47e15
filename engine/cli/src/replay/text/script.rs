//! Reads the text of a replay. Every mistake names its line.

use std::fmt::Display;
use std::path::Path;

use data_encoding::HEXLOWER_PERMISSIVE;
use gemlock_core::{
    Command, Frame, Game, Held, Lineup, MAX_SEATS, MatchRecord, Mode, Payload, Player, Seat, Setup,
    StateHash, Wish, World, ruleset,
};
use serde::de::DeserializeOwned;

use super::FORMAT_VERSION;
use crate::games::ListedGame;
use crate::{Error, Games};

const KEYS: [&str; 12] = [
    "format", "game", "revision", "mode", "rules", "seed", "match", "player", "pick", "referee",
    "start", "frames",
];

/// The most text that one frame's records may take. Their packed form is shorter.
const MAX_RECORD_BYTES_A_FRAME: usize = 30 << 10;

/// A line takes more memory than its text if it is very short, so their number is bounded too.
const MAX_LINES: usize = 30_000_000;
/// The most lines that are neither changes, comments nor the ruleset.
const MAX_SETTINGS: usize = 1000;

/// The text of a replay, split into lines whose values are not yet parsed.
pub(crate) struct Script<'a> {
    pub(super) path: &'a Path,
    settings: Vec<Line<'a>>,
    /// The changes, each with its line's number.
    changes: Vec<(u32, &'a str)>,
    /// The line that starts the ruleset, and the ruleset's text.
    ruleset: Option<(usize, String)>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    first: &'a str,
    rest: &'a str,
}

pub(super) enum Change {
    Presence(Seat, bool),
    Held(Seat, Held),
    Command(Seat, Box<Command>),
    Record(MatchRecord),
}

/// Which part of which seat's input a change sets.
type Subject = (Seat, InputPart);

#[derive(Clone, Copy, PartialEq)]
enum InputPart {
    Presence,
    Held,
    Command,
}

impl Change {
    fn subject(&self) -> Option<Subject> {
        match *self {
            Self::Presence(seat, _) => Some((seat, InputPart::Presence)),
            Self::Held(seat, _) => Some((seat, InputPart::Held)),
            Self::Command(seat, _) => Some((seat, InputPart::Command)),
            Self::Record(_) => None,
        }
    }
}

impl<'a> Script<'a> {
    pub(crate) fn split(path: &'a Path, text: &'a str) -> Result<Self, Error> {
        if text.lines().nth(MAX_LINES).is_some() {
            return Err(Error::in_file(
                path,
                format_args!("it has over {MAX_LINES} lines, the limit"),
            ));
        }
        let mut script = Self { path, settings: Vec::new(), changes: Vec::new(), ruleset: None };
        for (number, text) in (1..).zip(text.lines()) {
            let (first, rest) = first_word(text);
            if let Some((_, rules)) = &mut script.ruleset {
                // People append at the end of the file.
                let is_change =
                    first.starts_with(|c: char| c.is_ascii_digit()) && names_a_change(rest);
                script.changes.extend(is_change.then_some((number as u32, text)));
                rules.extend([if is_change { "" } else { text }, "\n"]);
            } else if first.eq_ignore_ascii_case("ruleset") && rest.is_empty() {
                script.ruleset = Some((number, String::new()));
            } else if first.starts_with(|c: char| c.is_ascii_digit()) {
                script.changes.push((number as u32, text));
            } else if !first.is_empty()
                && !first.starts_with('#')
                && script.settings.len() < MAX_SETTINGS
            {
                script.settings.push(Line { number, first, rest });
            }
        }
        Ok(script)
    }

    pub(crate) fn game<'g>(&self, games: &'g Games) -> Result<&'g ListedGame, Error> {
        self.state_hash()?;
        let is_unknown =
            |line: &&Line<'_>| !KEYS.iter().any(|key| line.first.eq_ignore_ascii_case(key));
        if let Some(line) = self.settings.iter().find(is_unknown) {
            let known = KEYS.join(", ");
            let found: String = line.first.chars().take(40).collect();
            return Err(self.error(
                line,
                format!("a line starts with a frame or one of {known}, not {found:?}"),
            ));
        }
        self.required("game", |text| {
            games.0.find(Some(&name(text)?)).map_err(|error| error.to_string())
        })
    }

    /// A text without a format is in format 1.
    fn state_hash(&self) -> Result<StateHash, Error> {
        let of_format = |text: &str| match number(text)? {
            0 => Err("formats start at 1".to_owned()),
            1 => Ok(StateHash::Flat),
            FORMAT_VERSION => Ok(StateHash::Tree),
            _ => Err(format!(
                "this build reads formats up to {FORMAT_VERSION}: a newer Gemlock wrote this"
            )),
        };
        Ok(self.setting("format", of_format)?.unwrap_or(StateHash::Flat))
    }

    pub(super) fn setup<G: Game>(&self) -> Result<Setup, Error> {
        let read = |line| person(line).map_err(|problem| self.error(line, problem));
        let players: Vec<_> =
            self.all("player").take(MAX_SEATS + 1).map(read).collect::<Result<_, _>>()?;
        let seed = self.required("seed", number)?;
        let mut setup = self.required("mode", |text| {
            let mode = Mode::named::<G>(&name(text)?).map_err(|error| error.to_string())?;
            Setup::new::<G>(mode.name, players.len(), seed)
                .map_err(|error| format!("{error}: each has a `player` line"))
        })?;
        setup.players = players;
        setup.state_hash = self.state_hash()?;
        setup.referee = self.only("referee")?.map(read).transpose()?;
        setup.revision = self
            .setting("revision", |text| match number(text)? {
                revision if revision <= G::REVISION => Ok(revision),
                _ => Err(format!("the newest revision of this build is {}", G::REVISION)),
            })?
            .unwrap_or(G::REVISION);
        setup.start_data = self.setting("start", hex)?.unwrap_or_default();
        let id = |text: &str| {
            hex(text)?.try_into().map_err(|_| "a match id is 32 hex digits".to_owned())
        };
        setup.match_id = self.setting("match", id)?.unwrap_or(setup.match_id);
        let mut setup = self.with_rules::<G>(setup)?;
        setup.lineup = self.lineup::<G>(&setup)?;
        World::<G>::new(&setup).map_err(|error| Error::in_file(self.path, error))?;
        Ok(setup)
    }

    /// A seat without a `pick` line gets what it would in a lobby.
    fn lineup<G: Game>(&self, setup: &Setup) -> Result<Lineup, Error> {
        let mut wishes = vec![None; setup.players.len()];
        for line in self.all("pick") {
            let (seat, names) = first_word(line.rest);
            let wish = seat.parse().ok().and_then(|seat: usize| wishes.get_mut(seat));
            let wish = wish.filter(|wish| wish.is_none()).ok_or_else(|| {
                self.error(line, "after `pick` comes a seat of the match, which has one such line")
            })?;
            *wish = Some(Wish::parse::<G>(names).map_err(|error| self.error(line, error))?);
        }
        let wishes: Vec<_> = wishes.into_iter().map(Option::unwrap_or_default).collect();
        Lineup::arrange::<G>(setup, &wishes).map_err(|error| Error::in_file(self.path, error))
    }

    fn with_rules<G: Game>(&self, setup: Setup) -> Result<Setup, Error> {
        let built_in = |name: &str| ruleset::BuiltIns::of::<G>().text_at(name, setup.revision);
        let resolve = |text| ruleset::resolve_at::<G>(text, setup.revision);
        let Some((start, text)) = &self.ruleset else {
            let under = |ruleset_name: String| {
                let text = built_in(&ruleset_name)
                    .ok_or("no such ruleset is built in, and no `ruleset` follows")?;
                let ruleset = resolve(text).map_err(|error| error.to_string())?;
                Ok(Setup { ruleset_name, ruleset, ..setup.clone() })
            };
            let named = self.setting("rules", |text| under(name(text)?.to_lowercase()))?;
            let default = || under(setup.ruleset_name.clone()).ok();
            return Ok(named.or_else(default).unwrap_or_else(|| setup.clone()));
        };
        let name = self.setting("rules", name)?.unwrap_or_else(|| "custom".to_owned());
        let named = built_in(&name).map(resolve);
        if named.is_some_and(|named| named != resolve(text)) {
            let problem = format!(
                "the `ruleset` at line {start} is played, and it is not this build's {name}"
            );
            crate::terminal::warn(Error::in_file(self.path, problem));
        }
        // The text of an old replay must give that replay again, whatever a new match may be.
        let ruleset = resolve(text).map_err(|mut error| {
            error.line = Some(start + error.line.unwrap_or(0));
            Error::in_file(self.path, error)
        })?;
        let ruleset_name = name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES)].to_owned();
        Ok(Setup { ruleset_name, ruleset, ..setup })
    }

    pub(super) fn frames<G: Game>(&self) -> Result<Frame, Error> {
        self.required("frames", frame::<G>)
    }

    /// The changes, sorted by frame and then by line. All are checked first, and then parsed again one
    /// by one, since a long match has millions.
    pub(super) fn changes<G: Game>(
        &self,
        players: usize,
    ) -> Result<impl ExactSizeIterator<Item = (Frame, Change)>, Error> {
        let mut order = Vec::with_capacity(self.changes.len());
        for index in 0..self.changes.len() {
            let line = self.change_line(index);
            let read = frame::<G>(line.first)
                .and_then(|frame| Ok((frame, change::<G>(line.rest, players)?)));
            let (frame, change) = read.map_err(|problem| self.error(&line, problem))?;
            order.push((frame, index as u32, change.subject()));
        }
        order.sort_unstable_by_key(|&(frame, index, _)| (frame, index));
        order.chunk_by(|a, b| a.0 == b.0).try_for_each(|changes| self.check_frame(changes))?;
        Ok(order.into_iter().map(move |(frame, index, _)| {
            let parsed = change::<G>(self.change_line(index as usize).rest, players);
            (frame, parsed.expect("it was parsed before"))
        }))
    }

    fn change_line(&self, index: usize) -> Line<'a> {
        let (number, text) = self.changes[index];
        let (first, rest) = first_word(text);
        Line { number: number as usize, first, rest }
    }

    /// Checks that one frame's changes do not repeat themselves, and that its records fit.
    fn check_frame(&self, changes: &[(Frame, u32, Option<Subject>)]) -> Result<(), Error> {
        let (mut record_bytes, mut given) = (0, Vec::new());
        for &(frame, index, subject) in changes {
            let line = self.change_line(index as usize);
            let Some(subject @ (seat, what)) = subject else {
                record_bytes += line.rest.len();
                if record_bytes > MAX_RECORD_BYTES_A_FRAME {
                    let limit = MAX_RECORD_BYTES_A_FRAME >> 10;
                    return Err(
                        self.error(&line, format!("frame {frame} has over {limit} KiB of records"))
                    );
                }
                continue;
            };
            if let Some((_, earlier)) = given.iter().find(|(earlier, _)| *earlier == subject) {
                let what = ["presence", "held controls", "command"][what as usize];
                let problem = format!(
                    "line {earlier} already gives the {what} of seat {seat} at frame {frame}"
                );
                return Err(self.error(&line, problem));
            }
            given.push((subject, line.number));
        }
        Ok(())
    }

    fn all(&self, key: &'static str) -> impl Iterator<Item = &Line<'a>> {
        self.settings.iter().filter(move |line| line.first.eq_ignore_ascii_case(key))
    }

    fn only(&self, key: &'static str) -> Result<Option<&Line<'a>>, Error> {
        let mut lines = self.all(key);
        match (lines.next(), lines.next()) {
            (Some(first), Some(second)) => {
                Err(self.error(second, format!("line {} already gives the {key}", first.number)))
            }
            (first, _) => Ok(first),
        }
    }

    fn setting<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Error> {
        self.only(key)?
            .map(|line| read(line.rest).map_err(|problem| self.error(line, problem)))
            .transpose()
    }

    fn required<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Error> {
        self.setting(key, read)?.ok_or_else(|| {
            Error::in_file(self.path, format_args!("a line that starts with `{key}` is missing"))
        })
    }

    fn error(&self, line: &Line<'_>, problem: impl Display) -> Error {
        Error::in_file(self.path, format_args!("line {}: {problem}", line.number))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (first, rest.trim())
}

fn names_a_change(text: &str) -> bool {
    let verbs = ["record", "command", "held", "present", "absent"];
    text.split_whitespace()
        .take(2)
        .any(|word| verbs.iter().any(|verb| word.eq_ignore_ascii_case(verb)))
}

fn change<G: Game>(text: &str, players: usize) -> Result<Change, String> {
    let (first, rest) = first_word(text);
    if first.eq_ignore_ascii_case("record") {
        return serde_json::from_str(rest)
            .map(Change::Record)
            .map_err(|error| mistake("record", &error));
    }
    let seat = first.parse().ok().and_then(|seat| Seat::all(players).nth(seat));
    let seat = seat.ok_or_else(|| {
        format!("after the frame comes a seat from 0 to {}, or `record`", players - 1)
    })?;
    let (verb, rest) = first_word(rest);
    Ok(match (&*verb.to_lowercase(), rest) {
        ("present", "") => Change::Presence(seat, true),
        ("absent", "") => Change::Presence(seat, false),
        ("command", _) => Change::Command(
            seat,
            payload("command", rest, |command: G::Command| Command::pack(&command))?.into(),
        ),
        ("held", _) => Change::Held(seat, payload("held controls", rest, Held::of::<G>)?),
        _ => return Err("after the seat comes `command …`, `held …`, `absent` or `present`".into()),
    })
}

/// Inputs hold no free text, so a name in the wrong letter case can mean only one thing.
fn payload<T: DeserializeOwned, const N: usize>(
    what: &str,
    text: &str,
    pack: impl FnOnce(T) -> Result<Payload<N>, gemlock_core::PayloadError>,
) -> Result<Payload<N>, String> {
    let packed = match first_word(text) {
        (word, digits) if word.eq_ignore_ascii_case("bytes") && !digits.is_empty() => {
            Payload::from_bytes(&hex(digits)?)
        }
        (word, "")
            if word.starts_with(|c: char| c.is_ascii_alphabetic())
                && !["null", "true", "false"].contains(&word) =>
        {
            pack(
                serde_json::from_value(word.to_lowercase().into())
                    .map_err(|error| mistake(what, &error))?,
            )
        }
        _ => {
            let value =
                serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.to_lowercase()));
            pack(value.map_err(|error| mistake(what, &error))?)
        }
    };
    packed.map_err(|error| error.to_string())
}

/// The JSON is one line of the file, so serde's own position would mislead.
fn mistake(what: &str, error: &serde_json::Error) -> String {
    let text = error.to_string();
    format!(
        "in the {what}: {}",
        text.rsplit_once(" at line ").map_or(&*text, |(problem, _)| problem)
    )
}

fn person(line: &Line<'_>) -> Result<Player, String> {
    let shape = "write a name in double quotes, and then the player's key if there is one";
    let (name, key) = line.rest.split_at(line.rest.rfind('"').ok_or(shape)? + 1);
    let name: String = serde_json::from_str(name).map_err(|_| shape)?;
    if name.len() > Setup::MAX_NAME_BYTES {
        return Err(format!("a name has at most {} bytes", Setup::MAX_NAME_BYTES));
    }
    let key = (!key.is_empty()).then(|| key.parse()).transpose();
    Ok(Player { name, key: key.map_err(|error: gemlock_core::KeyError| error.to_string())? })
}

fn name(text: &str) -> Result<String, String> {
    if text.starts_with('"') {
        serde_json::from_str(text).map_err(|error| mistake("name", &error))
    } else {
        Ok(text.to_owned())
    }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| "expected a whole number within its range".to_owned())
}

fn hex(text: &str) -> Result<Vec<u8>, String> {
    HEXLOWER_PERMISSIVE
        .decode(text.as_bytes())
        .map_err(|_| "expected pairs of hex digits".to_owned())
}

fn frame<G: Game>(text: &str) -> Result<Frame, String> {
    crate::arguments::frame_limit::<G>(Some(text)).map_err(|error| error.to_string())
}
