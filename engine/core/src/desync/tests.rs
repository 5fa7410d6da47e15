use serde_json::json;

use super::*;
use crate::test_games::{Faulty, SplitTally};
use crate::{
    BotLevel, Ending, Frame, Game, Identity, Input, InputLog, LastWrite, Peer, Peers, Seat, Setup,
    Simulation, Timeline, World,
};

fn synctest(bug: &str) -> Option<Divergence> {
    let mut test = Synctest::<Faulty>::new(&Setup::new::<Faulty>(bug, 1, 0).unwrap(), 8).unwrap();
    let mut bot = test.world().game().bot(Seat(0), BotLevel::Normal, 0).unwrap();
    test.check_start().or_else(|| (0..200).find_map(|_| test.step(&[bot.input(test.world())])))
}

#[test]
fn synctest_locates_each_classic_bug_and_passes_a_sound_game() {
    assert!(synctest("sound").is_none());
    for (bug, frame, path, rule, verdict) in [
        ("hash-map", 51, "/winner", "award", "different results each time"),
        ("static", 51, "/ticket", "issue", "different results each time"),
        ("stale-cache", 51, "/price", "quote", "After a rollback"),
        ("other-build", 51, "/ticket", "issue", "the game's value"),
        ("hidden-counter", 51, "/ticket", "issue", "After a rollback"),
    ] {
        let divergence = synctest(bug).unwrap();
        let [field] = &divergence.fields[..] else { panic!("{divergence:?}") };
        assert_eq!((divergence.frame, &*field.path), (Frame(frame), path), "{bug}");
        assert_eq!(field.last_write, Some(LastWrite { frame: Frame(frame), rule }), "{bug}");
        assert!(divergence.verdict.contains(verdict), "{bug}: {}", divergence.verdict);
        assert_eq!(divergence.commands.last().unwrap().frame, Frame(48));
    }
    let panic = synctest("panic").unwrap();
    assert_eq!(
        (&*panic.verdict, panic.is_failure),
        ("The step panicked: no tickets are left", true)
    );
}

#[test]
fn a_crash_that_only_a_wrong_guess_caused_is_rolled_back() {
    let setup = Setup::new::<Faulty>("panic", 1, 0).unwrap();
    let (mut timeline, mut straight) =
        (Timeline::<Faulty>::new(&setup).unwrap(), Simulation::<Faulty>::new(&setup).unwrap());
    for frame in (0..60).map(Frame) {
        timeline.advance(&[Input::command(&1_u8)]);
        assert_eq!(timeline.world().crash().is_some(), frame >= Frame(50));
        timeline.amend(frame, &[Input::IDLE]);
        assert_eq!(timeline.confirm(&[]), straight.step(&[Input::IDLE], &[]));
        assert!(!timeline.is_over());
    }
    timeline.advance(&[Input::command(&1_u8)]);
    assert_eq!(timeline.confirm(&[]), straight.step(&[Input::command(&1_u8)], &[]));
    assert!(timeline.is_over());
    let loaded = straight.world().with_image(Frame(61), &straight.world().image()).unwrap();
    assert_eq!([timeline.world().outcome().ending, loaded.outcome().ending], [Ending::Crashed; 2]);
}

#[test]
#[should_panic(expected = "the game panicked in the step to frame 51: no tickets are left")]
fn a_plain_step_does_not_hide_a_panic() {
    let mut world = World::<Faulty>::new(&Setup::new::<Faulty>("panic", 1, 0).unwrap()).unwrap();
    (0..51).for_each(|_| world.step(&[Input::command(&1_u8)]));
}

#[test]
fn differences_are_pointers_and_a_lacking_record_is_one_value() {
    let a = json!({ "gold": 1, "a/b": [{ "x": 1 }], "same": [2] });
    let b = json!({ "gold": "1", "a/b": [{ "x": 2 }, { "x": 3 }], "same": [2], "new": 0 });
    let found: Vec<_> =
        differences(&a, &b).into_iter().map(|d| json!([d.path, d.a, d.b])).collect();
    let expected = json!([["/gold", 1, "1"], ["/a~1b/0/x", 1, 2], ["/a~1b/1", null, { "x": 3 }], ["/new", null, 0]]);
    assert_eq!(json!(found), expected);
}

#[test]
fn a_fault_needs_the_path_of_one_value() {
    let mut timeline = Timeline::<SplitTally>::new(&SplitTally::setup(2, 9)).unwrap();
    for path in ["", "sums/0", "/sums", "/sums/8", "/sums/0/x", "/parts/1/over", "/parts/00/over"] {
        assert!(timeline.corrupt(Frame(1), path).is_err(), "{path}");
    }
    for _ in 0..256 {
        timeline.corrupt(Frame(1), "/parts/0/sums/7").unwrap();
    }
    timeline.corrupt(Frame(1), "/outbox/3/due").unwrap();
    timeline.advance(&[Input::IDLE; 2]);
    assert_eq!(timeline.world().to_json()["parts"][0]["sums"][7], "256");
}

fn identity(peer: u8) -> Identity {
    Identity::from_secret([peer; 32])
}

/// A peer's report of frame 40 in a match of three, with a fault in that field.
fn report(peer: u8, fault: Option<(u32, &str)>) -> Report {
    let mut setup = SplitTally::setup(3, 100);
    (0..)
        .zip(&mut setup.players)
        .for_each(|(seat, player)| player.key = Some(identity(seat).key()));
    let (mut timeline, mut log) = (Timeline::<SplitTally>::new(&setup).unwrap(), InputLog::new(3));
    if let Some((frame, path)) = fault {
        timeline.corrupt(Frame(frame), path).unwrap();
    }
    let (mut agreed, mut earlier, mut inputs) = (None, Vec::new(), [Input::IDLE; 3]);
    for frame in 0..40_u32 {
        inputs[1] = if frame % 10 == 3 { Input::command(&frame) } else { Input::IDLE };
        earlier.push(timeline.confirmed().hash);
        if frame == 30 {
            agreed = Some((*timeline.confirmed(), timeline.world().image()));
        }
        log.push(&inputs, &[]);
        timeline.advance(&inputs);
        timeline.confirm(&[]);
    }
    let dump = StateDump {
        peer: Peer(peer),
        build: Build::this(),
        reached: *timeline.confirmed(),
        image: timeline.world().image(),
        inputs: inputs.to_vec(),
        records: Vec::new(),
        earlier,
    };
    let dumps = vec![dump.sign(&setup, &identity(peer))];
    let (log, agreed) = (log.bytes().to_vec(), agreed.unwrap());
    Report { setup, frame: Frame(40), log, is_log_whole: true, agreed, dumps }
}

#[test]
fn a_rebuild_that_most_peers_contradict_blames_nobody_and_still_names_the_last_writer() {
    let fault = Some((40, "/parts/0/commands/1"));
    let reports = [report(0, fault), report(1, None), report(2, fault)];
    let Explanation { warning, divergence, agrees_with, differs_from, .. } =
        explain::<SplitTally>(&reports, None).unwrap();
    let divergence = divergence.unwrap();
    assert!(warning.unwrap().contains("than most peers had"));
    assert_eq!((agrees_with, differs_from), (Peers::from(0b010), Peers::from(0b101)));
    assert_eq!((divergence.frame, divergence.culprits), (Frame(40), Peers::NONE));
    let [field] = &divergence.fields[..] else { panic!("{divergence:?}") };
    assert_eq!(json!([field.path, field.a, field.b]), json!(["/parts/0/commands/1", 4, 5]));
    assert_eq!(field.last_write, Some(LastWrite { frame: Frame(34), rule: "step" }));
    assert_eq!(
        divergence.commands.iter().map(|logged| logged.command.clone()).collect::<Vec<_>>(),
        [3, 13, 23, 33]
    );

    let pair = |a, b| explain::<SplitTally>(&reports, Some([Peer(a), Peer(b)])).unwrap().divergence;
    assert_eq!(pair(2, 1).unwrap().fields[0].a, 5);
    assert!(pair(0, 2).is_none());
}

#[test]
fn one_report_is_enough_even_without_its_early_inputs_or_with_an_impossible_state() {
    let alone = explain::<SplitTally>(&[report(0, None)], None).unwrap().divergence.unwrap();
    assert_eq!((alone.frame, alone.culprits), (Frame(40), Peers::NONE));
    assert!(alone.verdict.contains("gives the state of seat 0, so"), "{}", alone.verdict);
    let partial = Report { is_log_whole: false, ..report(1, Some((40, "/parts/0/outbox/0/from"))) };
    let Explanation { divergence, remarks, .. } = explain::<SplitTally>(&[partial], None).unwrap();
    assert_eq!(divergence.unwrap().fields[0].path, "/parts/0/outbox/0/from");
    assert!(remarks[1].starts_with("The report lacks the inputs before frame 30"), "{remarks:?}");
}

#[test]
fn recent_hashes_show_a_fault_that_has_healed() {
    let reports = [report(0, Some((36, "/over"))), report(1, None), report(2, None)];
    let divergence = explain::<SplitTally>(&reports, None).unwrap().divergence.unwrap();
    assert_eq!(
        (divergence.frame, divergence.culprits, divergence.fields),
        (Frame(36), Peers::from(1), vec![])
    );
}

#[test]
fn a_report_reads_back_and_no_damage_or_forgery_passes() {
    let sound = report(0, None);
    let file = sound.to_bytes();
    assert_eq!(Report::from_bytes(&file).as_ref(), Ok(&sound));
    for at in 0..file.len() {
        let mut damaged = file.clone();
        damaged[at] ^= 1;
        assert!(Report::from_bytes(&damaged).is_err() && Report::from_bytes(&file[..at]).is_err());
    }
    let framed = StateDump { peer: Peer(1), ..sound.dumps().next().unwrap() };
    let dumps = vec![framed.sign(&sound.setup, &identity(0))];
    let forged = Report { dumps, ..sound.clone() };
    assert_eq!(Report::from_bytes(&forged.to_bytes()), Err(ReportError::Forged));
    let altered = Report { log: Vec::new(), ..sound };
    assert_eq!(explain::<SplitTally>(&[altered], None).unwrap_err(), ExplainError::InvalidLog);
}

#[test]
fn an_altered_report_blames_no_correct_peer() {
    let sound = [report(0, None), report(1, Some((40, "/sums/1"))), report(2, None)];
    let dumps: Vec<_> = sound.iter().flat_map(|report| report.dumps.clone()).collect();
    let whole = Report { dumps, ..sound[1].clone() };
    let culprit = sound[1].dumps().next().unwrap();
    let mut flipped = whole.agreed.clone();
    flipped.0.chains.state.0[0] ^= 1;
    let culprits = |reports: &[Report]| {
        explain::<SplitTally>(reports, None).map(|found| found.divergence.unwrap().culprits)
    };
    for agreed in [flipped, (culprit.reached, culprit.image)] {
        let altered = Report { agreed, ..whole.clone() };
        let partial = Report { is_log_whole: false, ..altered.clone() };
        assert_eq!(culprits(&[altered]), Ok(Peers::from(2)));
        assert_eq!(culprits(std::slice::from_ref(&partial)), Err(ExplainError::UnconfirmedStart));
        assert_eq!(
            culprits(&[partial, Report { is_log_whole: false, ..whole.clone() }]),
            Ok(Peers::from(2))
        );
    }
    let mut renamed = whole;
    renamed.setup.players[0].name += "x";
    assert_eq!(Report::from_bytes(&renamed.to_bytes()), Err(ReportError::Forged));
}

#[test]
fn a_peer_whose_state_cannot_be_read_is_still_blamed() {
    let sound = report(1, None);
    let mut short = StateDump { image: vec![1, 2, 3], ..sound.dumps().next().unwrap() };
    short.reached.hash = crate::Hash([1; 32]);
    let dumps = vec![short.sign(&sound.setup, &identity(1))];
    let reports = [Report { dumps, ..sound }, report(0, None), report(2, None)];
    let Explanation { divergence, remarks, .. } = explain::<SplitTally>(&reports, None).unwrap();
    assert_eq!(divergence.unwrap().culprits, Peers::from(2));
    assert!(remarks[0].starts_with("This build cannot read the state of seat 1"), "{remarks:?}");
}

#[test]
fn a_report_that_is_newer_or_past_a_limit_is_refused_with_the_reason() {
    let sound = report(0, None);
    let read = |report: Report| Report::from_bytes(&report.to_bytes()).unwrap_err();
    assert_eq!(Report::from_bytes(b"\x89GEMDSY\n\x03\0else"), Err(ReportError::NewerFormat(3)));
    let agreed = (sound.agreed.0, vec![0; 32 << 20]);
    assert_eq!(read(Report { agreed, ..sound.clone() }), ReportError::Damaged);
    assert_eq!(read(Report { log: vec![0; 96 << 20], ..sound.clone() }), ReportError::TooLarge);

    let mut crowd = sound.setup.clone();
    crowd.players.resize(256, crowd.players[0].clone());
    assert!(postcard::from_bytes::<Setup>(&crowd.to_bytes()).is_err());

    let dump = sound.dumps().next().unwrap();
    let signed = |dump: StateDump| vec![dump.sign(&sound.setup, &identity(0))];
    let records = vec![crate::MatchRecord::PauseCall { peer: Peer(0) }; 16_385];
    let dumps = signed(StateDump { records, ..dump.clone() });
    assert_eq!(read(Report { dumps, ..sound.clone() }), ReportError::Forged);
    let image = vec![0; 2 << 20];
    let agreed = (sound.agreed.0, image.clone());
    let dumps = signed(StateDump { image, ..dump });
    assert_eq!(read(Report { dumps, agreed, ..sound.clone() }), ReportError::LargeState);
}

#[test]
fn a_dump_whose_state_is_not_that_of_its_hash_is_left_out() {
    let sound = report(1, None);
    let mut lie = sound.dumps().next().unwrap();
    lie.image[0] ^= 1;
    let dumps = vec![lie.sign(&sound.setup, &identity(1))];
    let reports = [Report { dumps, ..sound }, report(0, None), report(2, None)];
    let Explanation { dumps, remarks, .. } = explain::<SplitTally>(&reports, None).unwrap();
    assert_eq!(dumps.iter().map(|dump| dump.peer).collect::<Vec<_>>(), [Peer(0), Peer(2)]);
    assert_eq!(remarks[0], "A state of seat 1 is left out, since it does not have its own hash.");
    // With no dump left, nobody is blamed.
    let alone = explain::<SplitTally>(&reports[..1], None).unwrap();
    assert!(alone.divergence.is_none_or(|divergence| divergence.culprits.is_empty()));
}
