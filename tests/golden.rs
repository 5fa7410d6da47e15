//! The golden replays: matches that every later version must verify, bit for bit.

use std::collections::BTreeSet;
use std::fs::{self, File};

use gemlock_core::replay::{Playback, Replay};
use gemlock_core::{Choice, Game, ruleset};
use gemlock_gemtd::{Command, GemTd, Hex, SendKind};

use crate::program::{Program, column};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays");

/// Each file with its last frame and final hash, as `replays/README.md` lists them. A replay that
/// was recorded again would still verify, so only this list can detect that.
fn listed() -> Vec<[String; 3]> {
    let readme = fs::read_to_string(format!("{FOLDER}/README.md")).unwrap();
    let rows = readme.lines().filter(|line| line.starts_with("| `")).map(|line| {
        let cells: Vec<_> = line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        [cells[1], cells[2], cells[3]].map(str::to_owned)
    });
    rows.collect()
}

#[test]
fn every_golden_replay_verifies_and_ends_on_its_listed_hash() {
    let mut command = Program::new().command("replay verify --json .");
    let ran =
        crate::program::RunOutput::from(command.current_dir(FOLDER).output().unwrap()).exits(0);
    let [files, frames, hashes] =
        ["file", "frames", "final_hash"].map(|key| column(&ran.json(), key));
    let verified = |index: usize| {
        let (file, hash) = (files[index].as_str().unwrap(), hashes[index].as_str().unwrap());
        [file[2..].to_owned(), frames[index].to_string(), hash[..16].to_owned()]
    };
    assert_eq!((0..files.as_array().unwrap().len()).map(verified).collect::<Vec<_>>(), listed());
}

#[test]
fn the_golden_eight_player_match_takes_under_100_kb_for_30_minutes() {
    let replay = open("versus-standard.replay");
    assert_eq!(replay.setup().players.len(), 8);
    assert!(replay.frames().0 > 20 * 60 * 30);
    assert!(replay.size_bytes() * 30 * 60 * 30 <= 100_000 * replay.frames().0 as usize);
}

fn open(name: &str) -> Replay {
    Replay::read(File::open(format!("{FOLDER}/{name}")).unwrap()).unwrap()
}

/// The mode, the ruleset, and what each accepted command used.
fn uses(replay: &Replay) -> BTreeSet<String> {
    let setup = replay.setup();
    let mut used =
        BTreeSet::from([format!("mode {}", setup.mode), format!("rules {}", setup.ruleset_name)]);
    let (mut playback, mut log) = (Playback::<GemTd>::new(replay).unwrap(), replay.log());
    playback.listen();
    while let Some(entry) = log.next_entry() {
        playback.advance();
        let world = playback.world();
        let refused: Vec<_> =
            world.events().iter().filter_map(GemTd::refusal).map(|(seat, _)| seat.0).collect();
        let accepted = (0..).zip(entry.inputs).filter(|(seat, _)| !refused.contains(seat));
        for (command, packed) in
            accepted.filter_map(|(_, i)| Some((i.command.unpack()?, i.command)))
        {
            used.insert(format!("command {}", packed.as_bytes()[0]));
            used.extend(match command {
                Command::Craft { recipe, .. } => {
                    Some(format!("recipe {}", world.game().rules().specials.name(recipe)))
                }
                Command::Send(send) => Some(format!("send {send}")),
                Command::Hex { hex, .. } => Some(format!("hex {hex}")),
                _ => None,
            });
        }
    }
    used
}

#[test]
fn between_them_they_use_every_mode_ruleset_command_recipe_send_and_hex() {
    let replays = listed().into_iter().map(|[name, ..]| open(&name));
    let used: BTreeSet<_> = replays
        .filter(|replay| replay.setup().game == GemTd::NAME)
        .flat_map(|replay| uses(&replay))
        .collect();

    // A command's first byte is its variant, so every variant reads back from some run of zeros.
    let is_command = |&variant: &u8| {
        let packed =
            |zeros| gemlock_core::Command::from_bytes(&[vec![variant], vec![0; zeros]].concat());
        (0..8).any(|zeros| packed(zeros).unwrap().unpack::<Command>().is_some())
    };
    let rules = ruleset::read::<GemTd>("extends = 'standard'").unwrap();
    let mut wanted: Vec<_> =
        (0..128).filter(is_command).map(|variant| format!("command {variant}")).collect();
    assert!(wanted.len() >= 17);
    wanted.extend(GemTd::MODES.iter().map(|mode| format!("mode {}", mode.name)));
    wanted.extend(GemTd::RULESETS.iter().map(|(name, _)| format!("rules {name}")));
    wanted.extend(rules.specials.iter().map(|(_, name, _)| format!("recipe {name}")));
    wanted.extend(SendKind::NAMES.iter().map(|name| format!("send {name}")));
    wanted.extend(Hex::NAMES.iter().map(|name| format!("hex {name}")));
    wanted.retain(|what| !used.contains(what));
    assert_eq!(wanted, [""; 0]);
}

/// Users' replays depend on every bit that trigonometry and collision give.
#[test]
fn the_replay_that_uses_all_maths_and_collision_ends_on_its_hash() {
    let replay = Replay::from_bytes(include_bytes!("stored/pinball.replay").to_vec()).unwrap();
    let mut playback = Playback::<gemlock_core::test_games::Pinball>::new(&replay).unwrap();
    playback.advance_to(replay.frames());
    assert!(playback.mismatch().is_none());
    assert_eq!(
        playback.checkpoint().hash.to_string(),
        "e8da15e5f96f7f03046dcf960ced25e499374a177e079ec683747edc468e913d"
    );
}
