//! The game in the window: keys and gestures become steering and commands.

use std::path::Path;

use egui::Ui;
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_descent::state::{BAG, Camp};
use gemlock_descent::{Command, Descent, Event, Kind, Screen, Spot, Steer, camp};
use gemlock_renderer::Scene;
use gemlock_viewer::canvas::{Canvas, Gesture, Hand};
use gemlock_viewer::{Action, Campaign, Controls, Interface, Keys, Showing, Sounds};

use crate::screens::{self, Act, Mind, PALETTE};
use crate::{DescentCommentator, cues, words};

const UP: Action = Action::new("descent_up", "Steer up", "W");
const LEFT: Action = Action::new("descent_left", "Steer left", "A");
const DOWN: Action = Action::new("descent_down", "Steer down", "S");
const RIGHT: Action = Action::new("descent_right", "Steer right", "D");
const DESCEND: Action = Action::new("descent_descend", "Take the green exit", "F");
const EXTRACT: Action = Action::new("descent_extract", "Take the blue exit; next page", "E");
const BACK: Action = Action::new("descent_back", "Previous page", "Q");
const SQUAD: Action = Action::new("descent_squad", "Squad and bag", "I");

/// Lets a person play or watch Descent in the window.
pub struct DescentInterface {
    mind: Mind,
    hand: Hand<Act>,
    is_player: bool,
    /// Whether the squad's screen is open in a raid, and whether Escape has asked to close it.
    closing: Option<bool>,
}

impl DescentInterface {
    fn interpret(&mut self, gesture: Gesture<Act>, camp: &Camp) -> Option<Command> {
        let (mind, is_below) = (&mut self.mind, camp.raid.is_below.get());
        match gesture {
            Gesture::Click(Act::Give(command)) => {
                mind.doomed = None;
                mind.page *= usize::from(!matches!(command, Command::Go(_)));
                return Some(command);
            }
            Gesture::Click(Act::Page(page)) => mind.page = page,
            Gesture::Click(Act::Close) => mind.doomed = None,
            Gesture::Click(Act::Pick(who) | Act::Item(Spot::Worn(who, _))) => {
                mind.picked = who.into()
            }
            Gesture::Click(Act::Item(from)) => {
                return usual_place(camp, from, mind.picked(camp))
                    .map(|to| Command::Move { from, to });
            }
            Gesture::RightClick(Act::Item(spot)) | Gesture::Drop(Act::Item(spot), _)
                if camp.item_at(spot)?.kind().is_none() => {}
            Gesture::RightClick(Act::Item(spot)) if is_below => return Some(Command::Drop(spot)),
            Gesture::RightClick(Act::Item(spot)) => mind.doomed = Some(spot),
            Gesture::Drop(Act::Item(Spot::Stash(_)), Act::Item(Spot::Stash(_))) => {}
            Gesture::Drop(Act::Item(from), Act::Item(to)) => {
                return Some(Command::Move { from, to });
            }
            _ => {}
        }
        None
    }

    fn obey_keys(&mut self, keys: &Keys, camp: &Camp) -> Option<Command> {
        let (screen, home) = (
            camp.raid.screen.get(),
            if camp.raid.is_below.get() { Screen::Floor } else { Screen::Depths },
        );
        let closes = self.closing == Some(true);
        self.closing = (screen == Screen::Squad && home == Screen::Floor).then_some(false);
        if keys.pressed(&SQUAD) || closes {
            (self.mind.page, self.mind.doomed) = (0, None);
            return Some(Command::Go(if screen == Screen::Squad { home } else { Screen::Squad }));
        }
        if screen != Screen::Floor {
            self.mind.doomed.take_if(|_| keys.pressed(&EXTRACT) || keys.pressed(&BACK));
            self.mind.page = (self.mind.page + usize::from(keys.pressed(&EXTRACT)))
                .saturating_sub(keys.pressed(&BACK).into());
            return None;
        }
        [(DESCEND, Command::Descend), (EXTRACT, Command::Extract)]
            .into_iter()
            .find(|(key, _)| keys.pressed(key))
            .map(|(_, command)| command)
    }
}

/// Where a click sends an item: gear onto the chosen operative, and supplies between stash and bag.
fn usual_place(camp: &Camp, from: Spot, who: usize) -> Option<Spot> {
    match (camp.item_at(from)?.kind().map(Kind::slot)?, from) {
        (Some(slot), _) => Some(Spot::Worn(who as u8, slot)),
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
        screens::poster(
            &mut Canvas::new(scene, scene.bounds(), PALETTE, &mut Hand::default()),
            time as f32,
        );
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
            mind: Mind::default(),
            hand: Hand::default(),
            is_player: seat.is_some(),
            closing: None,
        }
    }

    fn hear(&mut self, frame: Frame, event: &Event, sounds: &mut Sounds) {
        if matches!(event, Event::Arrived { .. }) {
            self.mind.heard.clear();
        }
        self.mind.heard.push(frame, *event);
        cues::of(*event).inspect(|cue| sounds.play(cue));
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, Descent>,
        controls: &mut Controls<'_, Descent>,
    ) {
        let (gestures, camp, keys) = (self.hand.read(ui), camp(showing.world), controls.keys);
        controls.free_area = ui.available_rect_before_wrap().shrink2(egui::vec2(0.0, 56.0));
        let mut commands: Vec<_> =
            gestures.into_iter().filter_map(|gesture| self.interpret(gesture, camp)).collect();
        if self.is_player && controls.is_seated {
            commands.extend(self.obey_keys(keys, camp));
            controls.commands = commands;
            let axis = |less, more| i8::from(keys.held(more)) - i8::from(keys.held(less));
            controls.held = Steer { x: axis(&LEFT, &RIGHT), y: axis(&UP, &DOWN) };
            self.mind.keys = Some([
                [UP, LEFT, DOWN, RIGHT].map(|key| keys.label(&key)).join(" "),
                keys.label(&DESCEND),
                keys.label(&EXTRACT),
                keys.label(&BACK),
                keys.label(&SQUAD),
            ]);
        }
        self.mind.doomed.take_if(|_| !self.is_player);
        self.mind.page = self.mind.page.min(screens::pages(showing.world.game().rules(), camp) - 1);
    }

    fn draw(&mut self, showing: &Showing<'_, Descent>, scene: &mut Scene) {
        let area = self.hand.area().unwrap_or(scene.bounds());
        screens::draw(&mut Canvas::new(scene, area, PALETTE, &mut self.hand), &self.mind, showing);
    }

    fn forget(&mut self) {
        self.mind.heard.clear();
    }

    fn cancel(&mut self) -> bool {
        self.hand.let_go()
            || self.mind.doomed.take().is_some()
            || self.closing.as_mut().map(|closing| *closing = true).is_some()
    }

    fn help(&self, ui: &mut Ui, game: &Descent) {
        words::help(ui, game.rules());
    }
}
