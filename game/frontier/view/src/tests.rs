//! Plays through the real widgets, with no display.

use std::path::Path;

use egui::{Pos2, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_core::{Input, Seat, Setup, World};
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Cell, Command, Frontier, Place, lord};
use gemlock_viewer::{Controls, Focus, Interface, Keys, Showing, Sounds, theme};

use crate::FrontierInterface;

struct Match {
    world: World<Frontier>,
    interface: FrontierInterface,
    commands: Vec<Command>,
}

/// Each of the harness's steps is one frame of the match.
fn start(setup: &Setup) -> Harness<'static, Match> {
    let world = World::<Frontier>::new(setup).unwrap();
    let interface = FrontierInterface::new(setup, world.game(), Some(Seat(0)), Path::new(""));
    let step = |ui: &mut Ui, Match { world, interface, commands }: &mut Match| {
        let (keys, mut sounds) = (Keys::default(), Sounds::default());
        let mut controls = Controls::new(&keys, &mut sounds);
        interface.control(ui, &Showing::new(world, 0.0), &mut controls);
        let mut inputs = vec![Input::IDLE; world.players()];
        inputs[0] = controls.commands.first().map_or(Input::IDLE, Input::command);
        world.step(&inputs);
        commands.extend(controls.commands);
    };
    // The harness leaves a margin of 8 points, so the page has its own size and starts at (8, 8).
    let builder = Harness::builder().with_size(theme::LEAST_SIZE + egui::Vec2::splat(16.0));
    builder
        .allow_missing_glyphs()
        .with_context_setup(theme::apply)
        .build_ui_state(step, Match { world, interface, commands: Vec::new() })
}

/// Presses at one point of the page, and releases at another.
fn drag(harness: &mut Harness<'_, Match>, from: Pos2, to: Pos2) {
    let [from, to] = [from, to].map(|at| at + egui::Vec2::splat(8.0));
    harness.drag_at(from);
    harness.hover_at(to);
    harness.drop_at(to);
    harness.run_steps(3);
}

fn click(harness: &mut Harness<'_, Match>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(2);
}

#[test]
fn a_level_is_entered_played_and_left_with_the_pointer() {
    let mut harness = start(&Setup::new::<Frontier>("campaign", 1, 1).unwrap());
    click(&mut harness, "Houses");
    click(&mut harness, "Map");
    let first_node = Pos2::new(239.0, 343.0);
    drag(&mut harness, first_node, first_node);
    click(&mut harness, "Start");
    harness.run_steps(120);
    let lord = lord(&harness.state().world, Seat(0));
    assert_eq!(lord.level.phase, Phase::Waiting);
    let (node, [from, to]) = (lord.level.node, lord.board.moves().next().unwrap());
    // The board has 7×7 cells and a rim of 0.15 cells.
    let center = |cell: Cell| {
        Pos2::new(320.0, 64.0)
            + egui::vec2(f32::from(cell.x) + 0.65, f32::from(cell.y) + 0.65) * 640.0 / 7.3
    };
    drag(&mut harness, center(from), center(to));
    click(&mut harness, "Retreat");
    click(&mut harness, "Play on");
    assert!(harness.query_by_label("Play on").is_none());
    let expected = [
        Command::Go(Place::Houses),
        Command::Go(Place::Map),
        Command::Enter { node, carry: [0; _] },
        Command::Swap { from, to },
    ];
    assert_eq!(harness.state().commands, expected);
}

#[test]
fn a_rivals_name_is_a_label_that_leads_to_their_board() {
    let mut setup = Setup::new::<Frontier>("duel", 2, 1).unwrap();
    setup.players[1].name = "宝石".into();
    let mut harness = start(&setup);
    click(&mut harness, "宝石");
    assert_eq!(harness.state().interface.focus(), Focus::Seat(Seat(1)));
    click(&mut harness, "All boards");
    assert_eq!(harness.state().interface.focus(), Focus::All);
}
