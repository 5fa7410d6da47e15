//! Uses the panels and the board as a player would, with no display.

mod building;
mod draft;
mod feedback;
mod heroes;
mod scene;
mod spectating;
mod towers;
mod tutorial;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_core::{Bot, Input, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Part, Phase, Stone, Tower, Turret};
use gemlock_gemtd::{Command, Gem, Gold, Quality, board};
use gemlock_renderer::Color;
use gemlock_runtime::MemoryStorage;
use gemlock_viewer::{Access, Keys, Presence, Storage};

use super::*;

const OWN: Seat = Seat(0);

/// A board with no checkpoint and no rock, whose road runs along row 4.
const STRAIGHT_ROAD: &str = "board = { route = [[4, 4], [32, 4]], shuffled_rocks = 0 }";

/// `rules` extend `standard-1`, whose numbers never change, unless they name another ruleset.
fn setup(mode: &str, players: usize, rules: &str) -> Setup {
    let base = if rules.contains("extends") { "" } else { "extends = 'standard-1'\n" };
    let setup = Setup::new::<GemTd>(mode, players, 4).unwrap();
    setup.with_ruleset::<GemTd>("test", &format!("{base}{rules}")).unwrap()
}

/// The game's folder, in memory.
#[derive(Default)]
struct Folder(Arc<MemoryStorage>);

impl Folder {
    fn read(&self, name: &str) -> String {
        self.0.read_text(&Path::new("gemtd").join(name), 1 << 16).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(&Path::new("gemtd").join(name), text.as_bytes(), Access::Private).unwrap();
    }
}

/// A match that advances one frame for each rendered frame.
struct TestMatch {
    world: World<GemTd>,
    interface: GemTdInterface,
    keys: Keys,
    queue: VecDeque<Command>,
    sent_commands: Vec<Command>,
    presences: Vec<Presence>,
    /// A command of another seat, for the next frame.
    other_command: Option<(Seat, Command)>,
    /// The bot in seat 1.
    rival: Option<Box<dyn Bot<GemTd>>>,
    is_clean: bool,
    wants_hints: bool,
    is_waiting: bool,
    scene: Scene,
    folder: Folder,
}

/// Sends input to a [`TestMatch`] as the player in seat [`OWN`].
struct TestPlayer(Harness<'static, TestMatch>);

impl TestMatch {
    fn show(ui: &mut Ui, this: &mut Self) {
        let Self { world, interface, keys, queue, scene, .. } = this;
        let mut sounds = Sounds::default();
        keys.update(ui.ctx());
        let mut showing = Showing::new(world, ui.input(|input| input.time));
        showing.wants_hints = this.wants_hints;
        showing.is_clean = this.is_clean;
        showing.presences = &this.presences;
        let mut controls = Controls::new(keys, &mut sounds);
        controls.storage = this.folder.0.clone();
        controls.is_busy = !queue.is_empty();
        interface.control(ui, &showing, &mut controls);
        scene.reset(1280, 720, Color::BLACK);
        interface.draw(&showing, scene);
        this.wants_hints &= !controls.has_seen_hints;
        this.is_waiting = controls.is_waiting;
        this.sent_commands.extend(&controls.commands);
        queue.extend(controls.commands);

        let mut inputs = vec![Input::IDLE; world.players()];
        inputs[0] = queue.pop_front().map_or(Input::IDLE, |command| Input::command(&command));
        if let Some(rival) = &mut this.rival {
            inputs[1] = rival.input(world);
        }
        if let Some((seat, command)) = this.other_command.take() {
            inputs[seat.index()] = Input::command(&command);
        }
        world.step(&inputs);
        world.events().iter().for_each(|event| interface.hear(world.frame(), event, &mut sounds));
    }
}

impl TestPlayer {
    fn new(mode: &str, players: usize, rules: &str) -> Self {
        Self::with_folder(mode, players, rules, Folder::default())
    }

    fn with_folder(mode: &str, players: usize, rules: &str, folder: Folder) -> Self {
        Self::of(&setup(mode, players, rules), Some(OWN), folder)
    }

    fn spectator(setup: &Setup) -> Self {
        Self::of(setup, None, Folder::default())
    }

    fn of(setup: &Setup, seat: Option<Seat>, folder: Folder) -> Self {
        let mut world = World::new(setup).unwrap();
        world.listen();
        let state = TestMatch {
            interface: GemTdInterface::new(setup, world.game(), seat, Path::new("gemtd")),
            world,
            keys: Keys::new(GemTdInterface::ACTIONS),
            queue: VecDeque::new(),
            sent_commands: Vec::new(),
            presences: Vec::new(),
            other_command: None,
            rival: None,
            is_clean: false,
            wants_hints: false,
            is_waiting: false,
            scene: Scene::default(),
            folder,
        };
        let builder = Harness::builder().with_size(theme::LEAST_SIZE).with_step_dt(1.0 / 30.0);
        let mut player =
            Self(builder.with_context_setup(theme::apply).build_ui_state(TestMatch::show, state));
        player.run_frames(3);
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

    /// Puts this round's gems on the board, and sets the player's lumber and gold.
    fn give_gems(&mut self, gems: impl IntoIterator<Item = (u8, u8, Gem)>, lumber: u8, gold: u32) {
        let board = self.board_of(OWN);
        for (x, y, gem) in gems {
            board.towers.try_push(Tower::gem(Cell::new(x, y), gem, Quality::Chipped, 1)).unwrap();
            board.turrets.try_push(Turret::default()).unwrap();
        }
        board.player.lumber = lumber;
        board.player.gold = Gold(gold);
        self.run_frames(2);
    }

    fn run_frames(&mut self, frames: usize) {
        self.0.run_steps(frames);
    }

    /// Runs for up to five minutes of the match.
    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..9000 {
            if is_done(self) {
                return;
            }
            self.run_frames(1);
        }
        panic!("it never happened");
    }

    fn command_as(&mut self, seat: Seat, command: Command) {
        self.0.state_mut().other_command = Some((seat, command));
        self.run_frames(1);
    }

    /// Has every player give up their lumber and get ready, and waits for the wave.
    fn start_wave(&mut self) {
        for seat in Seat::all(self.0.state().world.players()) {
            self.board_of(seat).player.lumber = 0;
            self.command_as(seat, Command::Ready);
        }
        self.run_until(|player| player.board().phase() == Phase::Wave);
        self.run_frames(2);
    }

    fn hover(&mut self, cell: (u8, u8)) {
        self.0.hover_at(self.screen_pos(cell));
        self.run_frames(2);
    }

    fn has_label(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.run_frames(3);
    }

    #[track_caller]
    fn click_all(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.run_frames(3);
    }

    fn screen_pos(&self, (x, y): (u8, u8)) -> Pos2 {
        self.interface()
            .state
            .camera()
            .board_camera(OWN)
            .to_pixel([x, y].map(f32::from).into())
            .to_array()
            .into()
    }

    /// The events of a press on one cell and a release on another.
    fn drag_events(&self, from: (u8, u8), to: (u8, u8)) -> [Event; 4] {
        let (button, modifiers, [from, to]) =
            (PointerButton::Primary, Modifiers::NONE, [from, to].map(|cell| self.screen_pos(cell)));
        let at = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        [Event::PointerMoved(from), at(from, true), Event::PointerMoved(to), at(to, false)]
    }

    fn drag(&mut self, from: (u8, u8), to: (u8, u8)) {
        for event in self.drag_events(from, to) {
            self.0.event(event);
        }
        self.run_frames(3);
    }

    fn click_cell(&mut self, cell: (u8, u8)) {
        self.drag(cell, cell);
    }

    /// Every text that is painted, as a widget or not.
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        })
    }

    fn has_text(&self, text: &str) -> bool {
        self.texts().any(|painted| painted.contains(text))
    }

    fn has_exact_text(&self, text: &str) -> bool {
        self.texts().any(|painted| painted == text)
    }

    fn tower_cells(&self) -> Vec<(u8, u8)> {
        self.board().towers.iter().map(|tower| (tower.cell.x, tower.cell.y)).collect()
    }
}

#[test]
fn no_two_actions_share_a_key_or_an_id() {
    let (keys, all) = (Keys::new(actions::ALL), actions::ALL.iter());
    let labels: BTreeSet<_> = all.clone().map(|action| keys.label(action)).collect();
    let ids: BTreeSet<_> = all.map(|action| action.id).collect();
    assert_eq!([labels.len(), ids.len()], [actions::ALL.len(); 2]);
    assert!(!labels.contains(""));
}

#[test]
fn with_eight_players_all_that_matters_is_in_sight() {
    let mut player = TestPlayer::new("versus", 8, "");
    let versus = &mut player.board_of(OWN).versus;
    versus.incoming = [1; 6];
    versus.hexed_until = [Frame(300); 6];
    let mut presences = [Presence::default(); 3];
    presences[1].ping_ms = Some(42);
    presences[2].trouble = Some(gemlock_viewer::Trouble::Link);
    player.0.state_mut().presences = presences.into();
    player.run_frames(3);
    let window = egui::Rect::from_min_size(Pos2::ZERO, theme::LEAST_SIZE);
    for label in [
        "Lives 50",
        "Gold 10",
        "Lumber 5",
        "Essence 12",
        "Chipped 100%",
        "Seat 7",
        "Incoming siege",
        "Ground: 0%, leaks",
        "Incoming famine",
        "Hex: jam",
        "Ready",
    ] {
        assert!(window.contains_rect(player.0.get_by_label(label).rect()), "{label}");
    }
    assert!(player.has_label("Building 1:00") && player.has_label("Wave 2: 12 × Ordinary"));
    assert!(player.has_text("42 ms") && player.has_text("lagging"));
}

#[test]
fn sends_go_out_and_hexes_go_to_the_rival_who_was_looked_at() {
    let mut player = TestPlayer::new("versus", 4, "");
    player.click("Send a swarm");
    assert_eq!((player.board().versus.sent[0], player.board().player.essence.0), (1, 4));
    player.press(Modifiers::NONE, Key::Num3);
    assert!(player.has_label("That is not unlocked yet."));
    for seat in [1, 2] {
        player.click(&format!("Seat {seat}"));
        player.press(Modifiers::SHIFT, Key::Num2);
        let hex = Command::Hex { hex: gemlock_gemtd::Hex::Slow, victim: Seat(seat) };
        assert_eq!(player.0.state().sent_commands.last(), Some(&hex));
    }
}

#[test]
fn teams_are_grouped_in_their_colours_and_an_ally_is_never_hexed() {
    let mut player = TestPlayer::new("teams", 4, "");
    let lineup = player.0.state().world.game().lineup().clone();
    let (side, rivals): (Vec<_>, Vec<_>) =
        Seat::all(4).partition(|&seat| lineup.are_allies(OWN, seat));
    let name = |seat: Seat| format!("Seat {}", seat.0);
    let seats = [&side[..], &rivals].concat();
    assert!(seats.iter().map(|&seat| player.0.get_by_label(&name(seat)).rect().top()).is_sorted());
    assert!(player.has_label("Red team · 100 lives") && player.has_label("Blue team"));
    let color = |seat| player.interface().scene.roster().color(seat);
    assert!(color(side[0]) == color(side[1]) && color(side[0]) != color(rivals[0]));
    let row = |seat| player.interface().state.camera().board_rect(seat).min.y;
    assert!(row(side[0]) == row(side[1]) && row(side[0]) < row(rivals[0]));

    for rival in rivals {
        player.click_all(&[&name(rival), &name(side[1])]);
        player.press(Modifiers::SHIFT, Key::Num2);
        let hex = Command::Hex { hex: gemlock_gemtd::Hex::Slow, victim: rival };
        assert_eq!(player.0.state().sent_commands.last(), Some(&hex));
    }
    player.command_as(side[1], Command::Surrender);
    player.run_frames(2);
    assert!(player.has_text("Gave up"));
}

#[test]
fn talents_are_learnt_on_the_hero_tab() {
    let mut player = TestPlayer::solo();
    player.board_of(OWN).hero.points = 1;
    player.click_all(&["Hero", "Learn Affinity"]);
    assert!(player.has_label("Choose a favoured gem first."));
    player.click_all(&["Favour Ruby", "Learn Affinity"]);
    let hero = player.board().hero;
    assert_eq!(
        (hero.favourite(), hero.rank(gemlock_gemtd::Talent::Affinity)),
        (Some(Gem::Ruby), 1)
    );
}

#[test]
fn hints_follow_the_first_round_until_they_are_dismissed() {
    let mut player = TestPlayer::solo();
    player.0.state_mut().wants_hints = true;
    player.run_frames(3);
    assert!(player.has_label("Place a gem"));
    player.click_cell((17, 17));
    assert!(player.has_label("4 more to place"));
    player.click("No more hints");
    assert!(!player.0.state().wants_hints && player.tower_cells().len() == 1);
}

#[test]
fn a_ready_player_waits_for_the_others_only_until_the_countdown() {
    let mut player = TestPlayer::new("party", 2, "round = { first_build_s = 1, time_bank_s = 0 }");
    player.give_gems([], 0, 0);
    assert!(!player.0.state().is_waiting);
    player.click("Ready");
    assert!(player.0.state().is_waiting);
    player.run_frames(90);
    assert!(!player.0.state().is_waiting && player.has_label("Wave in"));
}
