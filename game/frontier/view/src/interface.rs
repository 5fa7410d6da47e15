//! The game in the window: clicks and keys become commands.

use std::path::Path;

use egui::Ui;
use gemlock_core::{Choice, Frame, Seat, Setup, World};
use gemlock_frontier::state::{Lord, Phase};
use gemlock_frontier::{Cell, Command, Event, Frontier, Happening, Place, lord};
use gemlock_renderer::{Rect, Scene};
use gemlock_viewer::{Action, Campaign, Controls, Focus, Interface, Showing, Sounds};

use crate::screens::{self, UiAction, UiState};
use crate::{FrontierCommentator, cues, descriptions};

/// The hotkeys of the tabs, in the order of [`Place`].
const PLACES: [Action; 3] = [
    Action::new("frontier_map", "Map", "1"),
    Action::new("frontier_workshop", "Workshop", "2"),
    Action::new("frontier_houses", "Houses", "3"),
];

/// A second click on a purchase within this time is ignored as part of a double click.
const DOUBLE_CLICK_S: f64 = 0.5;

/// The interface through which Kingdom Frontier is played or watched in the window.
pub struct FrontierInterface {
    state: UiState,
    /// The pixels that the window left for the game in the last `control`.
    area: Option<Rect>,
    /// A swap that waits for the pieces to come to rest, with the pieces that its cells held. It is
    /// dropped if either has changed by then.
    queued_swap: Option<[(Cell, gemlock_frontier::Piece); 2]>,
    /// The time of the last click on a purchase, in seconds.
    bought_at: f64,
}

impl FrontierInterface {
    /// Applies an action of the local player, and returns the command that it leads to.
    fn apply(&mut self, action: UiAction, lord: &Lord, time: f64) -> Option<Command> {
        let state = &mut self.state;
        match action {
            UiAction::Command(command) => {
                let is_purchase = matches!(command, Command::Build(_) | Command::Expand);
                if is_purchase
                    && time - std::mem::replace(&mut self.bought_at, time) <= DOUBLE_CLICK_S
                {
                    return None;
                }
                state.close_dialog();
                state.events.retain(|event| !matches!(event.what, Happening::Refused(_)));
                return Some(command);
            }
            UiAction::OpenNode(node) => {
                state.open_node = Some(node);
                state.carry = [0; _];
            }
            UiAction::Carry(item, count) => state.carry[item.index()] = count,
            UiAction::AskToRetreat => state.is_retreating = true,
            UiAction::CloseDialog => _ = state.close_dialog(),
            UiAction::ClickTile(to) => match state.selected.take() {
                Some(from) if from.touches(to) => self.queue([from, to], lord),
                selected => state.selected = Some(to).filter(|&to| Some(to) != selected),
            },
            UiAction::DragTile(from, to) => {
                let (right, down) =
                    (i16::from(to.x) - i16::from(from.x), i16::from(to.y) - i16::from(from.y));
                let (right, down) =
                    if right.abs() > down.abs() { (right.signum(), 0) } else { (0, down.signum()) };
                state.selected = None;
                self.queue([from, from.shifted(right as i8, down as i8)], lord);
            }
            UiAction::Watch(_) | UiAction::Hover(_) | UiAction::Lift(_) => {}
        }
        None
    }

    fn queue(&mut self, cells: [Cell; 2], lord: &Lord) {
        self.queued_swap = Some(cells.map(|cell| (cell, lord.board.piece(cell))));
    }

    /// Issues the queued swap once the board is at rest. A swap that makes no row is only animated.
    fn release_swap(&mut self, lord: &Lord, time: f64, sounds: &mut Sounds) -> Option<Command> {
        let queued_swap = self
            .queued_swap
            .take_if(|_| lord.level.phase == Phase::Waiting || !lord.level.is_running())?;
        let [from, to] = queued_swap.map(|(cell, _)| cell);
        if !lord.level.is_running()
            || queued_swap.iter().any(|&(cell, piece)| lord.board.piece(cell) != piece)
        {
            return None;
        }
        let is_move = lord.board.moves().any(|pair| pair == [from, to] || pair == [to, from]);
        if !is_move {
            self.state.failed_swap = Some(([from, to], time));
            sounds.play(&cues::REFUSED);
        }
        is_move.then_some(Command::Swap { from, to })
    }
}

impl Interface for FrontierInterface {
    type Game = Frontier;
    type Commentator = FrontierCommentator;

    const TITLE: &'static str = "Kingdom Frontier";
    const ACTIONS: &'static [Action] = &PLACES;
    const SCORED_MODES: &'static [&'static str] = &[];
    const CAMPAIGN: Option<Campaign> = Some(Campaign { mode: "campaign", file: "campaign.toml" });

    fn parting(world: &World<Frontier>) -> Option<(&'static str, Command)> {
        lord(world, Seat(0))
            .level
            .is_running()
            .then_some(("Quitting now is a retreat from this level.", Command::Leave))
    }

    fn poster(scene: &mut Scene, time: f64) {
        screens::poster(scene, time as f32);
    }

    fn blurb(name: &str) -> &'static str {
        descriptions::blurb(name)
    }

    fn new(setup: &Setup, _: &Frontier, seat: Option<Seat>, _: &Path) -> Self {
        Self {
            state: UiState::new(setup, seat),
            area: None,
            queued_swap: None,
            bought_at: f64::MIN,
        }
    }

    fn hear(&mut self, frame: Frame, event: &Event, sounds: &mut Sounds) {
        self.state.events.push(frame, *event);
        if let Some(cue) = cues::of(event.what)
            && self.state.shown_seat() == Some(event.seat)
        {
            sounds.play(cue);
        }
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, Frontier>,
        controls: &mut Controls<'_, Frontier>,
    ) {
        let (area, mut actions) = screens::show(ui, &self.state, showing);
        self.area = Some(area);
        controls.free_area = ui.available_rect_before_wrap().shrink2(egui::vec2(0.0, 56.0));
        self.state.hovered = None;
        self.state.lifted = None;
        for &action in &actions {
            match action {
                UiAction::Watch(focus) => self.look_at(focus),
                UiAction::Hover(target) => self.state.hovered = Some(target),
                UiAction::Lift(cell) => self.state.lifted = Some(cell),
                _ => {}
            }
        }
        let is_playing = |&seat: &Seat| controls.is_seated && self.state.shown_seat() == Some(seat);
        let Some(seat) = self.state.local_seat.filter(is_playing) else { return };
        let lord = lord(showing.world, seat);
        for (&place, key) in Place::ALL.iter().zip(&PLACES) {
            if controls.keys.pressed(key) && lord.level.phase == Phase::None {
                actions.push(UiAction::Command(Command::Go(place)));
            }
        }
        for action in actions {
            controls.commands.extend(self.apply(action, lord, showing.time));
        }
        controls.commands.extend(self.release_swap(lord, showing.time, controls.sounds));
        self.state.selected.take_if(|_| !lord.level.is_running());
        self.state.is_retreating &= lord.level.is_running();
    }

    fn draw(&mut self, showing: &Showing<'_, Frontier>, scene: &mut Scene) {
        screens::draw(scene, self.area.unwrap_or(scene.bounds()), &self.state, showing);
    }

    fn look_at(&mut self, focus: Focus) {
        self.state.focus = focus;
    }

    fn focus(&self) -> Focus {
        self.state.focus
    }

    fn forget(&mut self) {
        self.state.events.clear();
    }

    fn cancel(&mut self) -> bool {
        self.state.close_dialog() || self.state.selected.take().is_some()
    }

    fn help(&self, ui: &mut Ui, game: &Frontier) {
        descriptions::help(ui, game.rules());
    }
}
