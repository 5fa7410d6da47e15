//! The game in the window: keys and clicks become steering and commands.

use std::path::Path;

use egui::Ui;
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_descent::state::{BAG, Camp};
use gemlock_descent::{Command, Descent, Event, Kind, Screen, Spot, Steer, camp};
use gemlock_renderer::{Rect, Scene};
use gemlock_viewer::{Action, Campaign, Controls, Interface, Keys, Showing, Sounds};

use crate::hotkeys::{BACK, DESCEND, DOWN, EXTRACT, LEFT, RIGHT, SQUAD, UP};
use crate::screens::{self, UiAction, UiState};
use crate::{DescentCommentator, cues, descriptions};

/// The interface through which Descent is played or watched in the window.
pub struct DescentInterface {
    state: UiState,
    /// The pixels that the window left for the game in the last `control`.
    area: Option<Rect>,
    is_player: bool,
    /// Whether the squad screen is open during a raid, where Escape closes it.
    is_squad_open: bool,
    /// Whether Escape has asked to close that screen. The command is issued in the next `control`.
    should_close_squad: bool,
}

impl DescentInterface {
    /// Applies an action, and returns the command that it leads to.
    fn apply(&mut self, action: UiAction, camp: &Camp) -> Option<Command> {
        let state = &mut self.state;
        match action {
            UiAction::Command(command) => {
                state.destroying = None;
                if matches!(command, Command::Go(_)) {
                    state.page = 0;
                }
                return Some(command);
            }
            UiAction::TurnToPage(page) => state.page = page,
            UiAction::CloseDialog => state.destroying = None,
            UiAction::SelectOperative(index) | UiAction::ClickItem(Spot::Worn(index, _)) => {
                state.selected = index.into();
            }
            UiAction::ClickItem(from) => {
                let to = click_destination(camp, from, state.shown_operative(camp))?;
                return Some(Command::Move { from, to });
            }
            UiAction::RightClickItem(spot) if camp.raid.is_below.get() => {
                return Some(Command::Drop(spot));
            }
            UiAction::RightClickItem(spot) => state.destroying = Some(spot),
        }
        None
    }

    fn handle_keys(&mut self, keys: &Keys, camp: &Camp) -> Option<Command> {
        let (screen, home) = (
            camp.raid.screen.get(),
            if camp.raid.is_below.get() { Screen::Floor } else { Screen::Depths },
        );
        self.is_squad_open = screen == Screen::Squad && home == Screen::Floor;
        if std::mem::take(&mut self.should_close_squad) || keys.pressed(&SQUAD) {
            self.state.page = 0;
            self.state.destroying = None;
            return Some(Command::Go(if screen == Screen::Squad { home } else { Screen::Squad }));
        }
        if screen != Screen::Floor {
            self.state.destroying.take_if(|_| keys.pressed(&EXTRACT) || keys.pressed(&BACK));
            self.state.page = (self.state.page + usize::from(keys.pressed(&EXTRACT)))
                .saturating_sub(keys.pressed(&BACK).into());
            return None;
        }
        [(DESCEND, Command::Descend), (EXTRACT, Command::Extract)]
            .into_iter()
            .find(|(key, _)| keys.pressed(key))
            .map(|(_, command)| command)
    }
}

/// Where a click sends an item: gear onto `operative`, and supplies between stash and bag.
fn click_destination(camp: &Camp, from: Spot, operative: usize) -> Option<Spot> {
    match (camp.item_at(from)?.kind().map(Kind::slot)?, from) {
        (Some(slot), _) => Some(Spot::Worn(operative as u8, slot)),
        (None, Spot::Stash(_)) => (0..BAG as u8)
            .map(Spot::Bag)
            .find(|&cell| camp.item_at(cell).is_some_and(|item| item.kind().is_none())),
        (None, _) => Some(Spot::Stash(0)).filter(|_| !camp.raid.is_below.get()),
    }
}

impl Interface for DescentInterface {
    type Game = Descent;
    type Commentator = DescentCommentator;

    const TITLE: &'static str = "Descent";
    const ACTIONS: &'static [Action] = &[UP, LEFT, DOWN, RIGHT, DESCEND, EXTRACT, BACK, SQUAD];
    const SCORED_MODES: &'static [&'static str] = &[];
    const CAMPAIGN: Option<Campaign> = Some(Campaign { mode: "raid", file: "profile.txt" });

    fn parting(world: &World<Descent>) -> Option<(&'static str, Command)> {
        camp(world)
            .raid
            .is_below
            .get()
            .then_some(("Quitting now gives the squad up, as in a wipe.", Command::Abandon))
    }

    fn poster(scene: &mut Scene, time: f64) {
        screens::poster(scene, time as f32);
    }

    fn blurb(name: &str) -> &'static str {
        if name == "raid" {
            "Go down into the dark, and turn back while there is something to carry home."
        } else {
            ""
        }
    }

    fn new(_: &Setup, _: &Descent, seat: Option<Seat>, _: &Path) -> Self {
        Self {
            state: UiState::default(),
            area: None,
            is_player: seat.is_some(),
            is_squad_open: false,
            should_close_squad: false,
        }
    }

    fn waits_for_confirmation(&self, event: &Event) -> bool {
        matches!(event, Event::Fell(_) | Event::Rescued(_) | Event::Ended { .. })
    }

    fn hear(&mut self, frame: Frame, event: &Event, sounds: &mut Sounds) {
        if matches!(event, Event::Arrived { .. }) {
            self.state.events.clear();
        }
        self.state.events.push(frame, *event);
        if let Some(cue) = cues::of(*event) {
            sounds.play(cue);
        }
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, Descent>,
        controls: &mut Controls<'_, Descent>,
    ) {
        let (camp, keys) = (camp(showing.world), controls.keys);
        let (area, actions) =
            screens::show(ui, &self.state, showing, self.is_player.then_some(keys));
        self.area = Some(area);
        controls.free_area = ui.available_rect_before_wrap().shrink2(egui::vec2(0.0, 56.0));
        let mut commands: Vec<_> =
            actions.into_iter().filter_map(|action| self.apply(action, camp)).collect();
        if self.is_player && controls.is_seated {
            commands.extend(self.handle_keys(keys, camp));
            controls.commands = commands;
            let axis = |less, more| i8::from(keys.held(more)) - i8::from(keys.held(less));
            controls.held = Steer { x: axis(&LEFT, &RIGHT), y: axis(&UP, &DOWN) };
        }
        self.state.destroying.take_if(|_| !self.is_player);
        self.state.page =
            self.state.page.min(screens::pages(showing.world.game().rules(), camp) - 1);
    }

    fn draw(&mut self, showing: &Showing<'_, Descent>, scene: &mut Scene) {
        screens::draw(scene, self.area.unwrap_or(scene.bounds()), &self.state, showing);
    }

    fn forget(&mut self) {
        self.state.events.clear();
    }

    fn cancel(&mut self) -> bool {
        if self.state.destroying.take().is_some() {
            return true;
        }
        self.should_close_squad = self.is_squad_open;
        self.is_squad_open
    }

    fn help(&self, ui: &mut Ui, game: &Descent) {
        descriptions::help(ui, game.rules());
    }
}
