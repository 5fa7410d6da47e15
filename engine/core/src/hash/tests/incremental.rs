//! The hash that is kept up to date from frame to frame equals one that is made from scratch.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::churn::{CAPACITY, Churn, Edit};
use crate::replay::{Replay, ReplayWriter, SeekableReplay};
use crate::*;

type Inputs = [Input; 2];

fn any_setup() -> impl Strategy<Value = Setup> {
    let state_hash = prop_oneof![4 => Just(StateHash::Tree), 1 => Just(StateHash::Flat)];
    (1..=2_u16, state_hash).prop_map(|(revision, state_hash)| Setup {
        revision,
        state_hash,
        ..Churn::setup()
    })
}

/// `rare` is given now and then. Most lengths are near one at which the tree gains a page or a level.
fn any_inputs(rare: Edit) -> impl Strategy<Value = Inputs> {
    let len = prop_oneof![0..3_u16, 60..70_u16, 120..135_u16, 1300..1700_u16, 0..=CAPACITY];
    let edit = prop_oneof![
        12 => (0..2_u8, len).prop_map(|(pool, len)| Edit::Resize(pool, len)),
        12 => (0..2_u8, any::<u16>(), 0..3_u16).prop_map(|(pool, at, value)| Edit::Write(pool, at, value)),
        6 => (0..2_u8, any::<u16>()).prop_map(|(pool, at)| Edit::Remove(pool, at)),
        6 => (0..2_u8).prop_map(Edit::Touch),
        3 => (0..2_u8).prop_map(Edit::Copy),
        6 => Just(Edit::Swap),
        6 => any::<u16>().prop_map(Edit::Name),
        1 => Just(rare),
    ];
    prop::array::uniform2(prop_oneof![
        Just(Input::IDLE),
        edit.prop_map(|edit| Input::command(&edit))
    ])
}

/// What a peer does next.
#[derive(Clone, Debug)]
enum Action {
    Advance(Box<Inputs>),
    Amend(prop::sample::Index, Box<Inputs>),
    Confirm,
    Rewind,
    /// Jumps to a frame that it has confirmed, with the state from elsewhere.
    Rejoin(prop::sample::Index),
}

fn any_action() -> impl Strategy<Value = Action> {
    let inputs = || any_inputs(Edit::Panic).prop_map(Box::new);
    prop_oneof![
        12 => inputs().prop_map(Action::Advance),
        8 => (any::<prop::sample::Index>(), inputs()).prop_map(|(at, it)| Action::Amend(at, it)),
        10 => Just(Action::Confirm),
        1 => Just(Action::Rewind),
        1 => any::<prop::sample::Index>().prop_map(Action::Rejoin),
    ]
}

/// `plain` only ever steps, and so has no snapshot and no stamp.
fn check_timeline(setup: &Setup, is_listening: bool, actions: Vec<Action>) {
    let (mut timeline, mut plain) =
        (Timeline::<Churn>::new(setup).unwrap(), World::<Churn>::new(setup).unwrap());
    if is_listening {
        timeline.listen();
    }
    let (mut confirmed, mut image) = (vec![(*timeline.confirmed(), plain.image())], Vec::new());
    for action in actions {
        let (first, open) =
            (timeline.confirmed().frame, timeline.head() - timeline.confirmed().frame);
        match action {
            Action::Advance(inputs) if open < prediction_window::<Churn>() => {
                timeline.advance(&*inputs)
            }
            Action::Amend(at, inputs) if open > 0 => {
                timeline.amend(first + at.index(open as usize) as u32, &*inputs);
            }
            Action::Confirm if open > 0 && plain.crash().is_none() => {
                plain.step_or_crash(timeline.inputs(first));
                let reached = *timeline.confirm_into(&[], &mut image);
                assert!(image == plain.image());
                assert_eq!(reached.hash, plain.hash());
                confirmed.push((reached, image.clone()));
            }
            Action::Rewind => timeline.rewind_to_confirmed(),
            Action::Rejoin(at) => {
                confirmed.truncate(at.index(confirmed.len()) + 1);
                let (checkpoint, image) = confirmed.last().unwrap();
                timeline.restore(checkpoint, image).unwrap();
                plain = plain.with_image(checkpoint.frame, image).unwrap();
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(96)
    })]

    #[test]
    fn across_rollbacks_and_rejoins(setup in any_setup(), is_listening: bool, actions in vec(any_action(), 200)) {
        check_timeline(&setup, is_listening, actions);
    }

    #[test]
    fn while_parts_change_their_variants(setup in any_setup(), log in vec(any_inputs(Edit::Morph), 80)) {
        let mut simulation = Simulation::<Churn>::new(&setup).unwrap();
        prop_assert_eq!(simulation.checkpoint().hash, simulation.world().hash());
        for inputs in log {
            let hash = simulation.step(&inputs, &[]).hash;
            prop_assert_eq!(hash, simulation.world().hash());
        }
    }

    #[test]
    fn across_seeks_and_from_any_frame_on(
        setup in any_setup(),
        log in vec(any_inputs(Edit::Swap), 150),
        seeks in vec(0..145_usize, 8),
    ) {
        let mut simulation = Simulation::<Churn>::new(&setup).unwrap();
        let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
        let mut checkpoints = vec![*simulation.checkpoint()];
        for inputs in &log {
            writer.push(inputs, &[], checkpoints.push_mut(*simulation.step(inputs, &[]))).unwrap();
        }
        let file = writer.finish(simulation.checkpoint(), &simulation.world().outcome()).unwrap();
        let mut replay = SeekableReplay::<Churn>::new(Replay::from_bytes(file).unwrap()).unwrap();
        while replay.index(|_, _| ()) {}
        for frame in seeks {
            replay.seek(Frame(frame as u32));
            prop_assert_eq!(replay.hash(), checkpoints[frame].hash);
            let mut joined = Simulation::<Churn>::at(&setup, &checkpoints[frame], &replay.world().image()).unwrap();
            for frame in frame..frame + 5 {
                prop_assert_eq!(joined.step(&log[frame], &[]), &checkpoints[frame + 1]);
            }
        }
    }
}

#[test]
fn a_part_that_meets_its_old_snapshot_stops_there() {
    let edit = |edit| [Input::command(&edit), Input::IDLE];
    let resimulated = |amendments: &[(u32, Edit)]| {
        let mut timeline = Timeline::<Churn>::new(&Churn::setup()).unwrap();
        let mut plain = World::<Churn>::new(&Churn::setup()).unwrap();
        for frame in 0..20 {
            timeline.advance(&edit(Edit::Resize(0, if frame == 4 { 0 } else { 100 + frame })));
        }
        for &(frame, amended) in amendments {
            timeline.amend(Frame(frame), &edit(amended));
        }
        (0..20).for_each(|frame| plain.step(timeline.inputs(Frame(frame))));
        timeline.settle();
        assert!(timeline.world().image() == plain.image());
        (0..20).for_each(|_| _ = timeline.confirm(&[]));
        assert_eq!(timeline.confirmed().hash, plain.hash());
        timeline.resimulated_parts()
    };
    // The next frame's length hides this one's, and frame 4 clears the pool.
    assert_eq!(resimulated(&[(7, Edit::Touch(0))]), 2);
    assert_eq!(resimulated(&[(1, Edit::Write(0, 0, 9))]), 4);
    assert_eq!(resimulated(&[(1, Edit::Touch(0)), (9, Edit::Touch(0))]), 10);
    assert_eq!(resimulated(&[(7, Edit::Write(0, 0, 9))]), 13);
}

#[test]
fn a_tree_that_grows_and_shrinks_allocates_nothing() {
    let mut timeline = Timeline::<Churn>::new(&Churn::setup()).unwrap();
    let edits = [CAPACITY, 0, 100, CAPACITY].map(|len| [0, 1].map(|pool| Edit::Resize(pool, len)));
    let inputs =
        edits.as_flattened().iter().map(|edit| [Input::command(edit); 2]).collect::<Vec<_>>();
    let counted = allocation_counter::measure(|| {
        for inputs in &inputs {
            timeline.advance(inputs);
            timeline.confirm(&[]);
        }
    });
    assert_eq!(counted.count_total, 0);
}
