//! The game in the window: gestures and keys become commands.

use std::path::Path;

use egui::Ui;
use gemlock_core::{Choice, Frame, Seat, Setup, World};
use gemlock_frontier::state::{Lord, Phase};
use gemlock_frontier::{Cell, Command, Event, Frontier, Happening, Place, lord};
use gemlock_renderer::Scene;
use gemlock_viewer::canvas::{Canvas, Gesture, Hand};
use gemlock_viewer::{Action, Campaign, Controls, Focus, Interface, Showing, Sounds};

use crate::screens::{self, Act, Mind, PALETTE};
use crate::{FrontierCommentator, cues, words};

/// In the order of [`Place`].
const PLACES: [Action; 3] = [
    Action::new("frontier_map", "Map", "1"),
    Action::new("frontier_workshop", "Workshop", "2"),
    Action::new("frontier_houses", "Houses", "3"),
];

/// A second click on a purchase within so many seconds is part of a double click.
const DOUBLE_CLICK_S: f64 = 0.5;

/// Lets a person play or watch Kingdom Frontier in the window.
pub struct FrontierInterface {
    mind: Mind,
    hand: Hand<Act>,
    /// A swap that waits for the pieces to come to rest, with the two that it meant.
    queued: Option<[(Cell, gemlock_frontier::Piece); 2]>,
    bought_at: f64,
}

impl FrontierInterface {
    fn interpret(&mut self, gesture: Gesture<Act>, lord: &Lord) -> Option<Command> {
        let mind = &mut self.mind;
        match gesture {
            Gesture::Click(Act::Give(command)) => {
                (mind.node, mind.is_retreating) = (None, false);
                mind.heard.forget(|event| matches!(event.what, Happening::Refused(_)));
                return Some(command);
            }
            Gesture::Click(Act::Node(node)) => (mind.node, mind.carry) = (Some(node), [0; _]),
            Gesture::Click(Act::Carry(item, count)) => mind.carry[item.index()] = count,
            Gesture::Click(Act::Retreat) => mind.is_retreating = true,
            Gesture::Click(Act::Close) => (mind.node, mind.is_retreating) = (None, false),
            Gesture::Click(Act::Tile(to)) => match mind.picked.take() {
                Some(from) if from.touches(to) => self.queue([from, to], lord),
                picked => mind.picked = Some(to).filter(|&to| Some(to) != picked),
            },
            Gesture::Drop(Act::Tile(from), Act::Tile(to)) if from != to => {
                let (right, down) =
                    (i16::from(to.x) - i16::from(from.x), i16::from(to.y) - i16::from(from.y));
                let (right, down) =
                    if right.abs() > down.abs() { (right.signum(), 0) } else { (0, down.signum()) };
                mind.picked = None;
                self.hand.let_go();
                self.queue([from, from.shifted(right as i8, down as i8)], lord);
            }
            Gesture::Click(Act::Slot(cell)) => {
                return lord.slot(cell).as_generator().map(|_| Command::Generate(cell));
            }
            Gesture::Drop(Act::Slot(from), _) if lord.slot(from).is_empty() => {}
            Gesture::Drop(Act::Slot(from), Act::Slot(to)) => {
                return Some(Command::Move { from, to });
            }
            Gesture::Drop(Act::Slot(from), Act::Bin) => return Some(Command::Bin(from)),
            _ => {}
        }
        None
    }

    fn queue(&mut self, cells: [Cell; 2], lord: &Lord) {
        self.queued = Some(cells.map(|cell| (cell, lord.board.piece(cell))));
    }

    /// A swap that would do nothing is only acted out.
    fn release_swap(&mut self, lord: &Lord, time: f64, sounds: &mut Sounds) -> Option<Command> {
        let queued = self
            .queued
            .take_if(|_| lord.level.phase == Phase::Waiting || !lord.level.is_running())?;
        let [from, to] = queued.map(|(cell, _)| cell);
        if !lord.level.is_running()
            || queued.iter().any(|&(cell, piece)| lord.board.piece(cell) != piece)
        {
            return None;
        }
        let is_move = lord.board.moves().any(|pair| pair == [from, to] || pair == [to, from]);
        if !is_move {
            self.mind.nudged = Some(([from, to], time));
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
        screens::poster(
            &mut Canvas::new(scene, scene.bounds(), PALETTE, &mut Hand::default()),
            time as f32,
        );
    }

    fn blurb(name: &str) -> &'static str {
        words::blurb(name)
    }

    fn new(setup: &Setup, _: &Frontier, seat: Option<Seat>, _: &Path) -> Self {
        Self {
            mind: Mind::new(setup, seat),
            hand: Hand::default(),
            queued: None,
            bought_at: f64::MIN,
        }
    }

    fn hear(&mut self, frame: Frame, event: &Event, sounds: &mut Sounds) {
        self.mind.heard.push(frame, *event);
        cues::of(event.what)
            .filter(|_| self.mind.subject() == Some(event.seat))
            .inspect(|cue| sounds.play(cue));
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, Frontier>,
        controls: &mut Controls<'_, Frontier>,
    ) {
        let mut gestures = self.hand.read(ui);
        controls.free_area = ui.available_rect_before_wrap().shrink2(egui::vec2(0.0, 56.0));
        // A piece is swapped as soon as it is dragged onto another.
        if let Some((from @ Act::Tile(_), to)) = self.hand.dragging() {
            gestures.push(Gesture::Drop(from, to));
        }
        for gesture in &gestures {
            if let Gesture::Click(Act::Watch(focus)) = *gesture {
                self.look_at(focus);
            }
        }
        let Some(own) =
            self.mind.own.filter(|&own| controls.is_seated && self.mind.subject() == Some(own))
        else {
            return;
        };
        let lord = lord(showing.world, own);
        gestures.retain(|gesture| {
            let buys =
                matches!(gesture, Gesture::Click(Act::Give(Command::Build(_) | Command::Expand)));
            !buys
                || showing.time - std::mem::replace(&mut self.bought_at, showing.time)
                    > DOUBLE_CLICK_S
        });
        let tabs = Place::ALL
            .iter()
            .zip(&PLACES)
            .filter(|(_, key)| controls.keys.pressed(key) && lord.level.phase == Phase::None);
        gestures.extend(tabs.map(|(&place, _)| Gesture::Click(Act::Give(Command::Go(place)))));
        controls
            .commands
            .extend(gestures.into_iter().filter_map(|gesture| self.interpret(gesture, lord)));
        controls.commands.extend(self.release_swap(lord, showing.time, controls.sounds));
        self.mind.picked.take_if(|_| !lord.level.is_running());
        self.mind.is_retreating &= lord.level.is_running();
    }

    fn draw(&mut self, showing: &Showing<'_, Frontier>, scene: &mut Scene) {
        let area = self.hand.area().unwrap_or(scene.bounds());
        screens::draw(&mut Canvas::new(scene, area, PALETTE, &mut self.hand), &self.mind, showing);
    }

    fn look_at(&mut self, focus: Focus) {
        self.mind.focus = focus;
    }

    fn focus(&self) -> Focus {
        self.mind.focus
    }

    fn forget(&mut self) {
        self.mind.heard.clear();
    }

    fn cancel(&mut self) -> bool {
        let mind = &mut self.mind;
        self.hand.let_go()
            || mind.node.take().is_some()
            || mind.picked.take().is_some()
            || std::mem::take(&mut mind.is_retreating)
    }

    fn help(&self, ui: &mut Ui, game: &Frontier) {
        words::help(ui, game.rules());
    }
}
