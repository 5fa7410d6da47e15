//! What the hotkeys do.

use egui::{Rect, Ui};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::{Command, Hex, Refusal, SendKind, Talent, Track};
use gemlock_renderer::{Vec2, vec2};
use gemlock_viewer::{Action, Focus, Interface, Keys};

use super::actions::*;
use super::pointer::{Tool, pixel};
use super::{GemTdInterface, Table};

const PAN_POINTS_A_SECOND: f32 = 700.0;
const ZOOM_A_SECOND: f32 = 4.0;

impl GemTdInterface {
    pub(super) fn obey_keys(&mut self, ui: &Ui, table: &Table<'_>, keys: &Keys, free_area: Rect) {
        self.steer_camera(ui, table, keys, free_area);
        if keys.pressed(&SELECT_ALL) {
            self.select_where(table, |_| true);
        }
        if keys.pressed(&SELECT_ALIKE) {
            self.select_alike(table);
        }
        if keys.pressed(&NEXT_GEM) {
            let mut gems = table.board.fresh_gems().map(|(_, gem)| gem.cell);
            let next = gems
                .clone()
                .skip_while(|cell| !self.selection.contains(cell))
                .nth(1)
                .or(gems.next());
            self.select_where(table, |tower| Some(tower.cell) == next);
        }
        if !table.is_own {
            return;
        }
        type Deed = fn(&mut GemTdInterface, &Table<'_>);
        let deeds: [(Action, Deed); _] = [
            (PLACE_NEXT, Self::place_next),
            (COMBINE, Self::combine_best),
            (KEEP, Self::keep),
            (PRIORITY, Self::cycle_priority),
            (REMOVE, Self::remove_stones),
            (ACTIVATE, Self::activate),
            (AUTOCAST, Self::toggle_autocast),
            (METEOR, Self::arm_meteor),
            (AUTO_METEOR, |this, _| this.chores.autocasts_meteor ^= true),
            (FAVOUR, Self::favour),
            (MOVE_HERO, |this, _| this.toggle_tool(Tool::Hero)),
            (EDIT_MAZE, |this, _| this.toggle_tool(Tool::Template)),
            (INVEST, |this, _| this.give(Command::Invest)),
            (READY, |this, _| this.declare_ready()),
        ];
        deeds
            .iter()
            .filter(|(action, _)| keys.pressed(action))
            .for_each(|(_, deed)| deed(self, table));
        pressed::<Track>(keys, &UPGRADES).for_each(|track| self.upgrade(table, track));
        pressed::<Hex>(keys, &HEXES).for_each(|hex| self.cast_hex(table, hex));
        self.commands.extend(pressed::<SendKind>(keys, &SENDS).map(Command::Send));
        self.commands.extend(pressed::<Talent>(keys, &TALENTS).map(Command::Learn));
    }

    fn steer_camera(&mut self, ui: &Ui, table: &Table<'_>, keys: &Keys, free_area: Rect) {
        let (focus, players) = (self.stage.crane.focus(), table.world.players());
        if keys.pressed(&OVERVIEW) {
            let home = Focus::Seat(table.seat);
            self.look_at(if focus == home && players > 1 { Focus::All } else { home });
        }
        if keys.pressed(&NEXT_RIVAL) {
            let next = if let Focus::Seat(seat) = focus { usize::from(seat.0) + 1 } else { 0 };
            self.look_at(Focus::Seat(Seat((next % players) as u8)));
        }
        let seconds = ui.input(|input| input.unstable_dt).min(0.1);
        let ways = PANS.iter().zip([Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y]);
        let way = ways
            .filter(|(action, _)| keys.held(action))
            .fold(vec2(0.0, 0.0), |sum, (_, way)| sum + way);
        let inwards = f32::from(keys.held(&ZOOM_IN)) - f32::from(keys.held(&ZOOM_OUT));
        self.stage.crane.pan(way * PAN_POINTS_A_SECOND * ui.pixels_per_point() * seconds);
        self.stage.crane.zoom(ZOOM_A_SECOND.powf(inwards * seconds), pixel(ui, free_area.center()));
    }

    pub(super) fn place_next(&mut self, table: &Table<'_>) {
        if !self.build_on_template(table, 1) {
            self.messages.refuse("The maze template has no cell left to build on.");
        }
    }

    fn combine_best(&mut self, table: &Table<'_>) {
        match (table.board.check_workshop_open(), self.offers().first()) {
            (Err(refusal), _) => self.messages.refuse(refusal),
            (Ok(()), None) => self.messages.refuse("No gems can combine."),
            (Ok(()), Some(offer)) => self.combine(offer),
        }
    }

    pub(super) fn keep(&mut self, _: &Table<'_>) {
        match self.selection.first().filter(|_| self.selection.len() == 1) {
            Some(&cell) => self.give(Command::Keep(cell)),
            None => self.messages.refuse("Select one gem first."),
        }
    }

    fn favour(&mut self, table: &Table<'_>) {
        match self.selected_towers(table)[..] {
            [at] if table.board.towers[at].recipe().is_none() => {
                self.give(Command::Favour(table.board.towers[at].gem.get()))
            }
            _ => self.messages.refuse("Select one gem first."),
        }
    }

    pub(super) fn arm_meteor(&mut self, table: &Table<'_>) {
        match table.board.hero.rank(Talent::Meteor) {
            0 => self.messages.refuse("The hero has not learnt Meteor."),
            _ => self.toggle_tool(Tool::Meteor),
        }
    }

    /// The rival who was looked at last, or else the one whom sends go to.
    pub(super) fn victim(&self, table: &Table<'_>) -> Option<Seat> {
        let rivals = self
            .victim
            .into_iter()
            .chain([table.board.versus.target])
            .chain(Seat::all(table.world.players()));
        rivals
            .filter(|_| table.is_versus())
            .find(|&seat| seat != table.seat && !table.world.is_out(seat))
    }

    pub(super) fn cast_hex(&mut self, table: &Table<'_>, hex: Hex) {
        match self.victim(table) {
            Some(victim) => self.give(Command::Hex { hex, victim }),
            None => self.messages.refuse(Refusal::NotVersus),
        }
    }
}

/// The terms whose keys went down.
fn pressed<'a, C: Choice>(keys: &'a Keys, actions: &'a [Action]) -> impl Iterator<Item = C> + 'a {
    C::ALL.iter().zip(actions).filter(|(_, action)| keys.pressed(action)).map(|(&term, _)| term)
}
