//! The `gemlock` program as its users run it, from start to exit.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use gemlock_core::replay::Replay;
use gemlock_core::{BotLevel, Game, Input, MAX_SEATS, World};
use gemlock_gemtd::{GemTd, TICK_RATE};
use serde_json::Value as Json;

use crate::memory::resident_mb;
use crate::scorecard::Scorecard;
use crate::workload::{Recorder, keyed};
use crate::{Workload, median, timed};

const GOLDEN: &[u8] = include_bytes!("../../replays/versus-standard.replay");
const COPIES: usize = 8;
const ONLINE_FRAMES: u32 = 20 * TICK_RATE;

struct Program<'a> {
    path: &'a Path,
    folder: tempfile::TempDir,
}

pub(crate) fn report(card: &mut Scorecard, path: &Path) {
    let program = Program {
        path: &std::path::absolute(path).expect("it is a path"),
        folder: tempfile::tempdir().expect("a folder can be made"),
    };
    fs::create_dir(program.folder.path().join("golden")).expect("a folder can be made");
    (0..COPIES).for_each(|copy| program.write(&format!("golden/{copy}.replay"), GOLDEN));
    let frames = Replay::from_bytes(GOLDEN.into()).expect("it is valid").frames();
    let seconds = |frames: f64| frames / f64::from(TICK_RATE);

    card.print_line(format_args!(
        "\nThe program; the golden match of eight has {} in {} bytes",
        frames.clock(TICK_RATE),
        GOLDEN.len()
    ));
    let match_s = seconds(frames.0.into());
    card.figure(
        "replay_kb_per_30_minutes",
        "A replay, kB for 30 minutes",
        GOLDEN.len() as f64 * 1.8 / match_s,
        ..=100.0,
    );
    let verify_s =
        median((0..9).map(|_| program.time("replay verify golden/0.replay", 1).0).collect());
    card.figure(
        "verify_times_real_time",
        "replay verify on one core, times real time",
        match_s / verify_s,
        3000.0..,
    );
    card.figure(
        "verify_vs_stepping",
        "replay verify of a new match, times the cost of stepping alone",
        program.verify_vs_stepping(),
        ..=1.8,
    );
    let gain =
        |_| program.time("replay verify golden", 1).0 / program.time("replay verify golden", 2).0;
    card.figure(
        "verify_two_cores",
        "A folder on two cores, times as fast as on one",
        median((0..5).map(gain).collect()),
        1.8..,
    );
    let (taken_s, result) = program.time("simulate", 1);
    let played_s = seconds(result["frames"].as_f64().expect("it has frames"));
    card.figure(
        "simulate_times_real_time",
        "simulate, times real time",
        played_s / taken_s,
        60.0..,
    );
    program.time("simulate --net none --out eight.replay", 1);
    card.figure(
        "review_s",
        "replay review of a new match of eight on one core, s",
        median((0..3).map(|_| program.time("replay review eight.replay", 1).0).collect()),
        ..=10.0,
    );
    // Both commands exit with 1, because they find a desync.
    let timed_s = |line| {
        timed(|| {
            assert_eq!(program.command(line, 0).output().expect("it runs").status.code(), Some(1))
        })
        .as_secs_f64()
    };
    timed_s("simulate --frames 30:10 --peer-dir peers --fault corrupt:5@30:00:/boards/2/gold");
    card.figure(
        "diagnosis_s",
        "desync explain of a fault at 30:00, s",
        timed_s("desync explain peers/seat-0.desync"),
        ..=2.0,
    );
    card.figure(
        "peer_mb",
        "The largest of eight headless peers in a late wave, MB at its most",
        program.largest_peer_mb(),
        ..=50.0,
    );
}

impl Program<'_> {
    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.folder.path().join(name), bytes).expect("a file can be written");
    }

    fn command(&self, line: &str, home: usize) -> Command {
        let mut command = Command::new(self.path);
        command.args(line.split_whitespace()).arg("--json").current_dir(&self.folder);
        command.env("GEMLOCK_HOME", format!("home-{home}")).stdin(Stdio::null());
        command
    }

    fn time(&self, line: &str, cores: u32) -> (f64, Json) {
        let started = Instant::now();
        let output = self
            .command(line, 0)
            .env("RAYON_NUM_THREADS", cores.to_string())
            .output()
            .expect("the program starts");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        (
            started.elapsed().as_secs_f64(),
            serde_json::from_slice(&output.stdout).expect("it prints JSON"),
        )
    }

    /// Eight normal bots play a new match to its end. The program, from its start to its exit, then takes
    /// turns with a loop that does nothing but step.
    fn verify_vs_stepping(&self) -> f64 {
        let mut recorder = Recorder::<GemTd>::new(keyed::<GemTd>("versus"), |game, seat| {
            game.bot(seat, BotLevel::Normal, 1).expect("Gem TD has bots")
        });
        // Most frames repeat the one before. Keeping only the others spares the loop a trip to memory.
        let mut runs: Vec<([Input; MAX_SEATS], u32)> = Vec::new();
        while !recorder.world().is_over() {
            let inputs = recorder.step();
            match runs.last_mut() {
                Some((last, frames)) if *last == inputs => *frames += 1,
                _ => runs.push((inputs, 1)),
            }
        }
        let last = recorder.world().image();
        self.write("new.replay", &recorder.finish());
        let ratio = |_| {
            let mut world = World::<GemTd>::new(&keyed::<GemTd>("versus")).expect("it is valid");
            let stepping = timed(|| {
                for (inputs, frames) in &runs {
                    (0..*frames).for_each(|_| world.step(inputs));
                }
            });
            assert!(world.image() == last, "it has played another match");
            self.time("replay verify new.replay", 1).0 / stepping.as_secs_f64()
        };
        median((0..9).map(ratio).collect())
    }

    /// Drops the program from the page cache, so that it is read from disk as after a boot. Of a file
    /// that was just written, Linux maps several megabytes more that are never used.
    fn evict(&self) {
        fs::File::open(self.path).and_then(|file| file.sync_all()).expect("it can be synced");
        let mut dd = Command::new("dd");
        dd.args(["iflag=nocache", "count=0", "status=none"]);
        dd.arg(format!("if={}", self.path.display()));
        assert!(dd.status().expect("dd starts").success());
    }

    /// Eight processes resume the late wave on loopback.
    fn largest_peer_mb(&self) -> f64 {
        self.evict();
        let workload = Workload::late_wave();
        self.write("late.replay", &workload.replay);
        let start = |line: &str, home| {
            let mut command =
                self.command(&format!("{line} --headless --bot normal --bind 127.0.0.1:0"), home);
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts")
        };
        let last = workload.world().frame() + ONLINE_FRAMES;
        let mut peers: Vec<Child> = vec![start(
            &format!("host --resume late.replay --frames {last} --invite-file invite"),
            0,
        )];
        let invite = loop {
            assert!(peers[0].try_wait().is_ok_and(|end| end.is_none()), "the host has failed");
            match fs::read_to_string(self.folder.path().join("invite")) {
                Ok(invite) => break invite,
                Err(_) => std::thread::sleep(Duration::from_millis(20)),
            }
        };
        peers.extend((1..MAX_SEATS).map(|home| start(&format!("join {invite}"), home)));
        let mut most = 0.0_f64;
        while !peers.is_empty() {
            most = peers
                .iter()
                .filter_map(|peer| resident_mb(&peer.id().to_string(), "VmHWM"))
                .fold(most, f64::max);
            std::thread::sleep(Duration::from_millis(100));
            peers.retain_mut(|peer| {
                let status = peer.try_wait().expect("it is ours");
                assert!(status.is_none_or(|status| status.success()));
                status.is_none()
            });
        }
        assert!(most > 0.0, "this is not Linux");
        most
    }
}
