//! Works the real widgets, with no display.

use std::path::Path;

use egui::{Ui, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_core::{Seat, Setup};
use gemlock_descent::sandbox::Sandbox;
use gemlock_descent::{Command, Descent, Screen, Slot, Spot};
use gemlock_viewer::{Controls, Interface, Keys, Showing, Sounds};

use crate::DescentInterface;

/// The page is at half its size here, as beside an open drawer of the replay viewer.
#[test]
fn a_weapon_is_dragged_into_the_bag_and_a_raid_is_started() {
    let setup = Setup::new::<Descent>("raid", 1, 1).unwrap();
    let (mut sandbox, keys) = (Sandbox::new(&setup).unwrap(), Keys::new(DescentInterface::ACTIONS));
    let mut interface =
        DescentInterface::new(&setup, sandbox.world.game(), Some(Seat(0)), Path::new(""));
    let play = |ui: &mut Ui, issued: &mut Vec<Command>| {
        let mut sounds = Sounds::default();
        let mut controls = Controls::new(&keys, &mut sounds);
        interface.control(ui, &Showing::new(&sandbox.world, 0.0), &mut controls);
        for command in controls.commands {
            _ = sandbox.try_command(command);
            issued.push(command);
        }
    };
    // The harness leaves a margin of 8 points on each side.
    let mut harness = Harness::builder().with_size([656.0, 376.0]).build_ui_state(play, Vec::new());
    let on_screen = |x: f32, y: f32| pos2(8.0 + x / 2.0, 8.0 + y / 2.0);
    let (squad_tab, raid_tab) = (on_screen(200.0, 28.0), on_screen(70.0, 28.0));
    let (hands, bag) = (on_screen(268.0, 101.0), on_screen(957.0, 148.0));
    let start = on_screen(150.0, 234.0);
    for (from, to) in [(squad_tab, squad_tab), (hands, bag), (raid_tab, raid_tab), (start, start)] {
        assert!(harness.query_by_label("[I] Squad").is_some());
        harness.drag_at(from);
        harness.hover_at(to);
        harness.drop_at(to);
        harness.run_steps(3);
    }
    let expected = [
        Command::Go(Screen::Squad),
        Command::Move { from: Spot::Worn(0, Slot::Hands), to: Spot::Bag(0) },
        Command::Go(Screen::Depths),
        Command::Raid { depth: 1 },
    ];
    assert_eq!(harness.state(), &expected);
    assert!(harness.query_by_label("D1").is_some());
}
