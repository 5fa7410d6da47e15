//! Plays Tug over a LAN from a loop of its own, through [`Online`].
//!
//! `tug-online FOLDER ADDRESS` hosts and prints an invite. `tug-online FOLDER ADDRESS INVITE` joins.
//! The folder gets the player's identity and the replay. The address is where to listen, such as
//! `0.0.0.0:0` or `127.0.0.1:0`.

#[path = "../../tug/src/rules.rs"]
mod rules;

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use gemlock_core::Setup;
use gemlock_core::replay::ReplayWriter;
use gemlock_net::lobby::{Event, Order, Stage};
use gemlock_net::{End, FinalFrame};
use gemlock_transport::{Home, Hosting, Online, Participant, Played, Recorder, Relay, Report};

use crate::rules::{Command, Tug};

/// Writes a match to a replay file.
struct FileRecorder {
    path: PathBuf,
    writer: Option<ReplayWriter<File>>,
}

impl Recorder for FileRecorder {
    fn start(&mut self, setup: &Setup) -> Result<(), String> {
        let writer = File::create(&self.path).and_then(|file| ReplayWriter::create(file, setup));
        self.writer = Some(writer.map_err(|error| error.to_string())?);
        Ok(())
    }

    fn push(&mut self, frame: &FinalFrame<'_>) -> Result<(), String> {
        let writer = self.writer.as_mut().ok_or("no match has started")?;
        writer.push(frame.inputs, frame.records, &frame.reached).map_err(|error| error.to_string())
    }

    fn finish(&mut self, end: &End) -> Result<Option<PathBuf>, String> {
        let mut writer = self.writer.take().ok_or("no match has started")?;
        let written = match end {
            End::Agreed { last, outcome, certificate } => {
                writer.certify(certificate).and_then(|()| writer.finish(last, outcome)).map(drop)
            }
            _ => writer.flush(),
        };
        written.map(|()| Some(self.path.clone())).map_err(|error| error.to_string())
    }
}

/// Takes the next step towards the result: gets ready, starts the match, or pulls the rope.
fn act(online: &Online<Tug>) {
    if !online.is_settled() {
        return;
    }
    let lobby = online.lobby();
    match lobby.stage {
        Stage::Open if lobby.plan.is_some() && !lobby.is_ready => online.order(Order::Ready(true)),
        Stage::Open if lobby.is_host && lobby.table.obstacle().is_none() => {
            online.order(Order::Start);
        }
        // A full queue refuses the pull, and the next one takes its place.
        Stage::Playing => _ = online.session(|session| session.submit(&Command::Pull)),
        _ => {}
    }
}

fn print_result(played: &Played) {
    let End::Agreed { outcome, .. } = &played.end else {
        return println!("No result: {:?}", played.end);
    };
    for standing in &outcome.standings {
        println!("Rank {}: seat {} with {} pulls", standing.rank, standing.seat, standing.score);
    }
    println!("Certified: {}", played.is_certified());
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, address, invite @ ..] = arguments.as_slice() else {
        return Err("usage: tug-online FOLDER ADDRESS [INVITE]".into());
    };
    let folder = PathBuf::from(folder);
    let recorder = FileRecorder { path: folder.join("tug.replay"), writer: None };
    let name = if invite.is_empty() { "Host" } else { "Guest" };
    let mut me = Participant::new(Home::open(&folder)?, name.into(), Box::new(recorder));
    me.bind = Some(address.parse()?);

    let mut online = match invite.first() {
        Some(invite) => Online::<Tug>::join(me, invite.parse()?)?,
        None => Online::host(me, Hosting::new(Setup::new::<Tug>("duel", 2, 0)?, Relay::LAN))?,
    };
    loop {
        while let Some(report) = online.poll_report() {
            match report {
                Report::Hosting(invite) => println!("{invite}"),
                Report::Lobby(Event::Joined { name }) => eprintln!("{name:?} is in the lobby"),
                Report::Unrecorded(problem) => eprintln!("No replay: {problem}"),
                Report::Ended(played) => {
                    print_result(&played);
                    online.quit();
                }
                Report::Closed(result) => return Ok(result?),
                _ => {}
            }
        }
        act(&online);
        std::thread::sleep(Duration::from_millis(100));
    }
}
