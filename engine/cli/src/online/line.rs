//! The commands that a headless peer reads from standard input.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use gemlock_core::{BotLevel, Seat};
use gemlock_net::SyncMode;
use gemlock_net::lobby::Order;

use crate::parse_choice;

const MAX_LINE_BYTES: u64 = 4 << 10;

pub(super) const HELP: &str = "\
Anyone:       chat TEXT, status, invite, rematch, quit
In the lobby: ready, unready, sit SEAT, pick NAME…
As its host:  start, kick SEAT, bot SEAT [LEVEL], open SEAT, mode NAME [PLAYERS], players N,
              pick SEAT NAME…, rules NAME|FILE, sync rollback|lockstep, delay SECONDS
In the match: pause, resume, surrender, do JSON";

#[derive(Debug, PartialEq)]
pub(super) enum Line {
    Order(Order),
    Change(Change),
    /// Names of a team and of picks: for a bot's seat, or else our own.
    Pick(Option<Seat>, String),
    /// One of the game's commands, as JSON.
    Do(String),
    Pause,
    Resume,
    Surrender,
    Rematch,
    Status,
    Invite,
    Help,
    Quit,
}

/// A change to what is played.
#[derive(Debug, PartialEq)]
pub(super) enum Change {
    Mode(String, Option<usize>),
    Players(usize),
    Rules(String),
    Sync(SyncMode),
    SpectatorDelay(u16),
}

impl Line {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (word, rest) = first_word(text);
        let (first, second) = first_word(rest);
        let seat = |text| number(text).map(Seat);
        Ok(match (word.to_lowercase().as_str(), rest) {
            ("chat", _) => Self::Order(Order::Chat(rest.to_owned())),
            ("ready", "") => Self::Order(Order::Ready(true)),
            ("unready", "") => Self::Order(Order::Ready(false)),
            ("start", "") => Self::Order(Order::Start),
            ("sit", _) => Self::Order(Order::Sit(seat(rest)?)),
            ("pick", "") => return Err("write a team or picks after `pick`".into()),
            ("pick", _) => match seat(first) {
                Ok(bot) => Self::Pick(Some(bot), second.to_owned()),
                Err(_) => Self::Pick(None, rest.to_owned()),
            },
            ("kick", _) => Self::Order(Order::Kick(seat(rest)?)),
            ("open", _) => Self::Order(Order::Bot(seat(rest)?, None)),
            ("bot", _) => {
                let level =
                    if second.is_empty() { BotLevel::Normal } else { parse_choice(second)? };
                Self::Order(Order::Bot(seat(first)?, Some(level)))
            }
            ("mode", _) => {
                let players = (!second.is_empty()).then(|| number(second)).transpose()?;
                Self::Change(Change::Mode(first.to_owned(), players))
            }
            ("players", _) => Self::Change(Change::Players(number(rest)?)),
            ("rules", _) => Self::Change(Change::Rules(rest.to_owned())),
            ("sync", _) => Self::Change(Change::Sync(parse_choice(rest)?)),
            ("delay", _) => Self::Change(Change::SpectatorDelay(number(rest)?)),
            ("do", _) => Self::Do(rest.to_owned()),
            ("pause", "") => Self::Pause,
            ("resume", "") => Self::Resume,
            ("surrender", "") => Self::Surrender,
            ("rematch", "") => Self::Rematch,
            ("status", "") => Self::Status,
            ("invite", "") => Self::Invite,
            ("help", _) => Self::Help,
            ("quit", "") => Self::Quit,
            _ => return Err(format!("{text:?} is no command: `help` lists them")),
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

fn number<N: std::str::FromStr>(text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("expected a small number, not {text:?}"))
}

/// The lines of standard input, read on a thread of their own. The end of the input does not quit.
pub(super) fn read() -> Receiver<Result<Line, String>> {
    let (sender, lines) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| next(&mut input)).try_for_each(|line| sender.send(line))
    });
    lines
}

fn next(input: &mut impl BufRead) -> Option<Result<Line, String>> {
    loop {
        let mut bytes = Vec::new();
        input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|read| *read > 0)?;
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
            return Some(Err(format!("a line has at most {MAX_LINE_BYTES} bytes")));
        }
        match gemlock_text::decode(&bytes).as_deref().map(str::trim) {
            Ok("") => {}
            Ok(text) => return Some(Line::parse(text)),
            Err(_) => return Some(Err("the line is not UTF-8: set the terminal to that".into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lines_as_people_type_them_and_goes_on_after_a_bad_one() {
        let long = "x".repeat(5000);
        let text = format!("\u{feff}Bot  3 HARD\r\n\n  chat good  luck \n{long}\nkick me\nquit");
        let mut input = text.as_bytes();
        let lines: Vec<_> = std::iter::from_fn(|| next(&mut input)).collect();
        let expected = [
            Ok(Line::Order(Order::Bot(Seat(3), Some(BotLevel::Hard)))),
            Ok(Line::Order(Order::Chat("good  luck".into()))),
            Err("a line has at most 4096 bytes".into()),
            Err("expected a small number, not \"me\"".into()),
            Ok(Line::Quit),
        ];
        assert_eq!(lines, expected);
        assert!(next(&mut &b"chat Jos\xe9\n"[..]).unwrap().unwrap_err().contains("not UTF-8"));
    }
}
