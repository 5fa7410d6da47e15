//! Works the panels and the board as a player would, with no display.

mod building;
mod scene;
mod towers;

use std::collections::VecDeque;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_core::Input;
use gemlock_gemtd::state::{Part, Tower, Turret};
use gemlock_gemtd::{Gem, Gold, Quality};
use gemlock_renderer::Color;
use gemlock_viewer::{Effects, Presence, theme};
use tempfile::TempDir;

use super::*;

const OWN: Seat = Seat(0);

/// Each picture is one frame of the match.
struct Match {
    world: World<GemTd>,
    interface: GemTdInterface,
    keys: Keys,
    queue: VecDeque<Command>,
    given: Vec<Command>,
    presences: Vec<Presence>,
    wants_hints: bool,
    is_waiting: bool,
    scene: Scene,
    folder: TempDir,
}

struct Player(Harness<'static, Match>);

impl Match {
    fn show(ui: &mut Ui, this: &mut Self) {
        let Self { world, interface, keys, queue, scene, .. } = this;
        let mut sounds = Sounds::default();
        keys.update(ui.ctx());
        let (time, effects, presences) =
            (ui.input(|input| input.time), Effects::High, &this.presences[..]);
        let mut showing = Showing::new(world, time);
        (showing.effects, showing.wants_hints, showing.presences) =
            (effects, this.wants_hints, presences);
        let mut controls = Controls::new(keys, &mut sounds);
        controls.is_busy = !queue.is_empty();
        interface.control(ui, &showing, &mut controls);
        scene.reset(1280, 720, Color::BLACK);
        interface.draw(&showing, scene);
        this.wants_hints &= !controls.has_seen_hints;
        this.is_waiting = controls.is_waiting;
        this.given.extend(&controls.commands);
        queue.extend(controls.commands);

        let mut inputs = vec![Input::IDLE; world.players()];
        inputs[0] = queue.pop_front().map_or(Input::IDLE, |command| Input::command(&command));
        world.step(&inputs);
        world.events().iter().for_each(|event| interface.hear(world.frame(), event, &mut sounds));
    }
}

impl Player {
    fn new(mode: &str, players: usize, rules: &str) -> Self {
        Self::with_folder(mode, players, rules, tempfile::tempdir().unwrap())
    }

    fn with_folder(mode: &str, players: usize, rules: &str, folder: TempDir) -> Self {
        let rules = if rules.contains("extends") {
            rules.into()
        } else {
            format!("extends = 'standard'\n{rules}")
        };
        let setup = Setup::new::<GemTd>(mode, players, 4)
            .unwrap()
            .with_ruleset::<GemTd>("test", &rules)
            .unwrap();
        let mut world = World::new(&setup).unwrap();
        world.listen();
        let state = Match {
            interface: GemTdInterface::new(&setup, world.game(), Some(OWN), folder.path()),
            world,
            keys: Keys::new(GemTdInterface::ACTIONS),
            queue: VecDeque::new(),
            given: Vec::new(),
            presences: Vec::new(),
            wants_hints: false,
            is_waiting: false,
            scene: Scene::default(),
            folder,
        };
        let builder = Harness::builder().with_size(theme::LEAST_SIZE).with_step_dt(1.0 / 30.0);
        let mut player =
            Self(builder.with_context_setup(theme::apply).build_ui_state(Match::show, state));
        player.waits(3);
        player
    }

    fn solo() -> Self {
        Self::new("solo", 1, "")
    }

    fn board(&self) -> &Board {
        board(&self.0.state().world, OWN)
    }

    fn board_of(&mut self, seat: Seat) -> &mut Board {
        let Part::Board(board) = &mut self.0.state_mut().world.parts_mut()[seat.index() + 1] else {
            panic!()
        };
        board
    }

    fn interface(&self) -> &GemTdInterface {
        &self.0.state().interface
    }

    /// Puts this round's gems on the board, and leaves so much lumber and gold.
    fn owns(&mut self, gems: impl IntoIterator<Item = (u8, u8, Gem)>, lumber: u8, gold: u32) {
        let board = self.board_of(OWN);
        for (x, y, gem) in gems {
            board.towers.try_push(Tower::gem(Cell::new(x, y), gem, Quality::Chipped, 1)).unwrap();
            board.turrets.try_push(Turret::default()).unwrap();
        }
        (board.player.lumber, board.player.gold) = (lumber, Gold(gold));
        self.waits(2);
    }

    fn waits(&mut self, frames: usize) {
        self.0.run_steps(frames);
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn clicks(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.waits(3);
    }

    fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.waits(3);
    }

    fn place_of(&self, (x, y): (u8, u8)) -> Pos2 {
        self.interface().stage.camera(OWN).to_pixel([x, y].map(f32::from).into()).to_array().into()
    }

    /// The events of a press on one cell and a release on another.
    fn stroke(&self, from: (u8, u8), to: (u8, u8)) -> [Event; 4] {
        let (button, modifiers, [from, to]) =
            (PointerButton::Primary, Modifiers::NONE, [from, to].map(|cell| self.place_of(cell)));
        let at = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        [Event::PointerMoved(from), at(from, true), Event::PointerMoved(to), at(to, false)]
    }

    fn drags(&mut self, from: (u8, u8), to: (u8, u8)) {
        self.stroke(from, to).into_iter().for_each(|event| self.0.event(event));
        self.waits(3);
    }

    fn taps(&mut self, cell: (u8, u8)) {
        self.drags(cell, cell);
    }

    /// Whether the text is painted anywhere, as a widget or not.
    fn reads(&self, text: &str) -> bool {
        let has_it = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(it) if it.galley.text().contains(text));
        self.0.output().shapes.iter().any(|clipped| has_it(&clipped.shape))
    }

    fn cells(&self) -> Vec<(u8, u8)> {
        self.board().towers.iter().map(|tower| (tower.cell.x, tower.cell.y)).collect()
    }
}

#[test]
fn no_two_actions_share_a_key_or_an_id() {
    let (keys, all) = (Keys::new(actions::ALL), actions::ALL.iter());
    let labels: BTreeSet<_> = all.clone().map(|action| keys.label(action)).collect();
    let ids: BTreeSet<_> = all.map(|action| action.id).collect();
    assert_eq!([labels.len(), ids.len()], [actions::ALL.len(); 2]);
}

#[test]
fn with_eight_players_all_that_matters_is_in_sight() {
    let mut player = Player::new("versus", 8, "");
    let versus = &mut player.board_of(OWN).versus;
    (versus.incoming, versus.hexed_until) = ([1; 6], [Frame(300); 6]);
    let mut presences = [Presence::default(); 3];
    (presences[1].ping_ms, presences[2].trouble) = (Some(42), Some(gemlock_viewer::Trouble::Link));
    player.0.state_mut().presences = presences.into();
    player.waits(3);
    let window = egui::Rect::from_min_size(Pos2::ZERO, theme::LEAST_SIZE);
    for label in [
        "Lives 50",
        "Gold 10",
        "Lumber 5",
        "Essence 12",
        "Chipped 100%",
        "Seat 7",
        "Incoming siege",
        "Incoming famine",
        "Hex: jam",
        "Ready",
    ] {
        assert!(window.contains_rect(player.0.get_by_label(label).rect()), "{label}");
    }
    assert!(player.sees("Building 1:00") && player.sees("Wave 2: 12 × Ordinary"));
    assert!(player.reads("42 ms") && player.reads("lagging"));
}

#[test]
fn sends_go_out_and_hexes_go_to_the_rival_who_was_looked_at() {
    let mut player = Player::new("versus", 4, "");
    player.clicks("Send a swarm");
    assert_eq!((player.board().versus.sent[0], player.board().player.essence.0), (1, 4));
    player.presses(Modifiers::NONE, Key::Num3);
    assert!(player.sees("That is not unlocked yet."));
    for seat in [1, 2] {
        player.clicks(&format!("Seat {seat}"));
        player.presses(Modifiers::SHIFT, Key::Num2);
        let hex = Command::Hex { hex: gemlock_gemtd::Hex::Slow, victim: Seat(seat) };
        assert_eq!(player.0.state().given.last(), Some(&hex));
    }
}

#[test]
fn talents_are_learnt_on_the_hero_tab() {
    let mut player = Player::solo();
    player.board_of(OWN).hero.points = 1;
    ["Hero", "Learn Affinity"].into_iter().for_each(|label| player.clicks(label));
    assert!(player.sees("Choose a favoured gem first."));
    ["Favour Ruby", "Learn Affinity"].into_iter().for_each(|label| player.clicks(label));
    let hero = player.board().hero;
    assert_eq!(
        (hero.favourite(), hero.rank(gemlock_gemtd::Talent::Affinity)),
        (Some(Gem::Ruby), 1)
    );
}

#[test]
fn hints_follow_the_first_round_until_they_are_dismissed() {
    let mut player = Player::solo();
    player.0.state_mut().wants_hints = true;
    player.waits(3);
    assert!(player.sees("Place a gem"));
    player.taps((17, 17));
    assert!(player.sees("4 more to place"));
    player.clicks("No more hints");
    assert!(!player.0.state().wants_hints && player.cells().len() == 1);
}

#[test]
fn a_ready_player_waits_for_the_others_only_until_the_countdown() {
    let mut player = Player::new("party", 2, "round = { first_build_s = 1, time_bank_s = 0 }");
    player.owns([], 0, 0);
    assert!(!player.0.state().is_waiting);
    player.clicks("Ready");
    assert!(player.0.state().is_waiting);
    player.waits(90);
    assert!(!player.0.state().is_waiting && player.sees("Wave in"));
}
