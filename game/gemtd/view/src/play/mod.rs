//! The game in the window: what the player has chosen, and the order in which a picture treats it.

mod actions;
mod casting;
mod chores;
mod commentary;
mod descriptions;
mod help;
mod hints;
mod inspection;
mod messages;
mod overlay;
mod panels;
mod pointer;
mod prospect;
mod selection;
mod shortcuts;
mod survey;
mod template;
#[cfg(test)]
mod tests;
mod widgets;

use std::collections::BTreeSet;
use std::path::Path;

use egui::Ui;
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::{Keep, Rules};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, Command, Event, GemTd, Mode, Offer, board};
use gemlock_renderer::Scene;
use gemlock_viewer::{Action, Controls, Focus, Interface, Keys, Showing, Sounds};

use self::chores::Chores;
pub use self::commentary::GemTdCommentator;
use self::inspection::CreepId;
use self::messages::Messages;
use self::panels::Panels;
use self::pointer::{Pointer, Tool};
use self::prospect::Prospects;
use self::survey::Survey;
use self::template::Template;
use crate::poster;
use crate::scene::MatchScene;

/// Lets a person play or watch a match of Gem TD in the window.
pub struct GemTdInterface {
    /// Safe to show.
    names: Vec<String>,
    own: Option<Seat>,
    /// Whose board the panels are about: our own, or else the one that was looked at last.
    subject: Seat,
    /// The rival whom hexes go to, if one was picked.
    victim: Option<Seat>,
    stage: MatchScene,
    pointer: Pointer,
    tool: Tool,
    /// Towers and stones of the subject.
    selection: BTreeSet<Cell>,
    /// The creep that was clicked last.
    followed: Option<CreepId>,
    /// The combination under the pointer.
    preview: Option<Offer>,
    prospects: Prospects,
    survey: Survey,
    template: Template,
    chores: Chores,
    panels: Panels,
    messages: Messages,
    commands: Vec<Command>,
}

/// The subject's side of the match, in one picture.
#[derive(Clone, Copy)]
struct Table<'a> {
    showing: &'a Showing<'a, GemTd>,
    world: &'a World<GemTd>,
    game: &'a GemTd,
    rules: &'a Rules,
    now: Frame,
    seat: Seat,
    board: &'a Board,
    /// Whether the subject is the player, who is still in the match.
    is_own: bool,
}

impl Table<'_> {
    fn is_versus(&self) -> bool {
        self.game.mode() == Mode::Versus
    }

    fn is_before_wave(&self) -> bool {
        matches!(self.board.phase(), Phase::Build | Phase::Ready)
    }

    /// Whether one of the round's gems has yet to be chosen to stay.
    fn must_keep(&self) -> bool {
        self.rules.combine.keep == Keep::One && self.board.fresh_gems().next().is_some()
    }

    fn can_build(&self) -> bool {
        self.is_own && self.is_before_wave() && self.board.player.lumber > 0
    }

    /// The frames until the build timer runs out, not counting the time bank.
    fn time_left(&self) -> Option<u32> {
        let draft = self.board.draft;
        let is_timed = self.board.phase() == Phase::Build && draft.deadline != Frame(0);
        is_timed.then(|| (draft.deadline - self.now).saturating_sub(draft.bank))
    }
}

impl GemTdInterface {
    fn table<'a>(&self, showing: &'a Showing<'a, GemTd>) -> Table<'a> {
        let (world, seat) = (showing.world, self.subject);
        let (game, board) = (world.game(), board(world, seat));
        let is_own = self.own == Some(seat) && !world.is_out(seat) && !world.is_over();
        Table { showing, world, game, rules: game.rules(), now: world.frame(), seat, board, is_own }
    }

    fn choose_subject(&mut self, world: &World<GemTd>) {
        let playing = self.own.filter(|&own| !world.is_out(own) && !world.is_over());
        let subject = match self.stage.crane.focus() {
            Focus::Seat(seat) => playing.unwrap_or(seat),
            Focus::Pair(left, right) if right != self.subject => playing.unwrap_or(left),
            Focus::Pair(..) => playing.unwrap_or(self.subject),
            Focus::All => {
                let seats = [self.subject].into_iter().chain(Seat::all(world.players()));
                playing
                    .or(seats.into_iter().find(|&seat| !world.is_out(seat)))
                    .unwrap_or(self.subject)
            }
        };
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.selection.clear();
        }
    }

    fn give(&mut self, command: Command) {
        self.commands.push(command);
    }

    fn cache(&self) -> &Cache {
        self.stage.cache(self.subject)
    }
}

impl Interface for GemTdInterface {
    type Game = GemTd;
    type Commentator = GemTdCommentator;

    const TITLE: &'static str = "Gem Tower Defense";
    const ACTIONS: &'static [Action] = actions::ALL;
    const SCORED_MODES: &'static [&'static str] = &["solo", "party"];

    fn poster(scene: &mut Scene, time: f64) {
        poster::draw(scene, time);
    }

    fn blurb(name: &str) -> &'static str {
        help::blurb(name)
    }

    fn new(setup: &Setup, game: &GemTd, seat: Option<Seat>, folder: &Path) -> Self {
        let (template, problem) = Template::open(folder, game.layout());
        let mut messages = Messages::default();
        problem.filter(|_| seat.is_some()).into_iter().for_each(|problem| messages.refuse(problem));
        Self {
            names: setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect(),
            own: seat,
            subject: seat.unwrap_or(Seat(0)),
            victim: None,
            stage: MatchScene::new(game, setup.players.len(), seat),
            pointer: Pointer::default(),
            tool: Tool::Hand,
            selection: BTreeSet::new(),
            followed: None,
            preview: None,
            prospects: Prospects::default(),
            survey: Survey::new(game.layout()),
            template,
            chores: Chores::default(),
            panels: Panels::default(),
            messages,
            commands: Vec::new(),
        }
    }

    fn hear(&mut self, _: Frame, event: &Event, sounds: &mut Sounds) {
        self.stage.hear(event, sounds);
        self.messages.hear(event, self.own, &self.names);
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, GemTd>,
        controls: &mut Controls<'_, GemTd>,
    ) {
        let keys: &Keys = controls.keys;
        self.choose_subject(showing.world);
        let table = self.table(showing);
        self.stage.observe(table.world);
        self.survey.refresh(table.game.layout(), table.board);
        self.prospects.refresh(&table, self.survey.walls());
        self.tidy_selection(&table);

        controls.free_area = match showing.is_clean {
            true => self.show_scoreboard(ui, &table),
            // The viewer has other uses for a player's keys.
            false if self.own.is_none() => self.show_panels(ui, &table, &keys.only(&actions::TABS)),
            false => self.show_panels(ui, &table, keys),
        };
        self.obey_pointer(ui, &table, controls.free_area);
        self.obey_keys(ui, &table, keys, controls.free_area);
        self.show_labels(ui, &table, controls.free_area);
        if showing.wants_hints && table.is_own {
            controls.has_seen_hints = self.show_hint(ui, &table, keys, &mut controls.free_area);
        }

        if !table.is_own {
            self.commands.clear();
        } else if controls.is_seated {
            self.do_chores(&table, controls.is_busy, controls.sounds);
            controls.commands.append(&mut self.commands);
            controls.is_waiting =
                table.board.phase() == Phase::Ready && table.board.wave.starts_at == Frame(0);
        } else if !std::mem::take(&mut self.commands).is_empty() {
            self.messages.refuse("Nothing can be done until the match is resumed.");
        }
        self.messages.show(ui, controls.free_area, showing.time, controls.sounds);
    }

    fn draw(&mut self, showing: &Showing<'_, GemTd>, scene: &mut Scene) {
        self.stage.draw(showing, scene);
        self.draw_overlay(scene, &self.table(showing));
        self.draw_attacks(scene, &self.table(showing));
    }

    fn look_at(&mut self, focus: Focus) {
        self.stage.crane.look_at(focus);
        if let Focus::Seat(seat) = focus
            && Some(seat) != self.own
        {
            self.victim = Some(seat);
        }
    }

    fn focus(&self) -> Focus {
        self.stage.crane.focus()
    }

    fn forget(&mut self) {
        self.stage.forget();
        self.messages = Messages::default();
    }

    fn cancel(&mut self) -> bool {
        std::mem::replace(&mut self.tool, Tool::Hand) != Tool::Hand
            || self.followed.take().is_some()
            || !std::mem::take(&mut self.selection).is_empty()
    }

    fn help(&self, ui: &mut Ui, game: &GemTd) {
        help::show(ui, game);
    }
}
