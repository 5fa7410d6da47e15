//! Which screen is drawn, and what all of them share.

mod base;
mod floor;
mod hud;
mod lantern;
mod squad;
mod stats;
mod tree;

use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::{Camp, Item};
use gemlock_descent::{Command, Descent, Event, Screen, Spot, TICK_RATE, camp};
use gemlock_renderer::{Align, Color, Rect, Shape, vec2};
use gemlock_viewer::Showing;
use gemlock_viewer::canvas::{self, Palette};

pub(crate) use self::base::poster;
use crate::{art, words};

pub(crate) const PALETTE: Palette = Palette {
    backdrop: Color::hex(0x030406),
    panel: Color::hex(0x11151b),
    edge: Color::hex(0x2a313c),
    text: Color::hex(0xd6dae0),
    muted: Color::hex(0x87919e),
    accent: Color::hex(0xd9a64e),
};
const DOWN: Color = Color::hex(0x46e07a);
const HOME: Color = Color::hex(0x48b4ff);
const BLOOD: Color = Color::hex(0xe0404a);

type Canvas<'a> = canvas::Canvas<'a, Act>;

/// What pointing at something means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Act {
    Give(Command),
    Item(Spot),
    /// Shows an operative's numbers.
    Pick(u8),
    Page(usize),
    Close,
}

/// What is in the picture and not in the state.
#[derive(Default)]
pub(crate) struct Mind {
    pub(crate) heard: canvas::Heard<Event>,
    pub(crate) picked: usize,
    /// Of the stash or of the checkpoints.
    pub(crate) page: usize,
    /// What the player has been asked whether to destroy.
    pub(crate) doomed: Option<Spot>,
    /// A player's, in the order of [`Key`].
    pub(crate) keys: Option<[String; 5]>,
}

/// The keys that the screens name.
#[derive(Clone, Copy)]
enum Key {
    Steer,
    Descend,
    Extract,
    Back,
    Squad,
}

impl Mind {
    /// The operative whose numbers are shown.
    pub(crate) fn picked(&self, camp: &Camp) -> usize {
        camp.living().min_by_key(|&index| index != self.picked).unwrap_or(0)
    }

    /// Words with their key before them, if a player reads them.
    fn keyed(&self, key: Key, words: &str) -> String {
        self.keys.as_ref().map_or(words.into(), |keys| format!("[{}] {words}", keys[key as usize]))
    }
}

/// The match, in one picture.
#[derive(Clone, Copy)]
struct Table<'a> {
    mind: &'a Mind,
    rules: &'a Rules,
    camp: &'a Camp,
    /// The frame, with its fraction.
    now: f32,
    /// How much of the last step the picture has yet to show.
    lag: f32,
    time: f32,
}

impl Table<'_> {
    /// What has happened within so many seconds, each with the share of them that has passed.
    fn recent(&self, seconds: f32) -> impl DoubleEndedIterator<Item = (Event, f32)> {
        self.mind.heard.aged(self.now, seconds * TICK_RATE as f32)
    }
}

pub(crate) fn draw(canvas: &mut Canvas<'_>, mind: &Mind, showing: &Showing<'_, Descent>) {
    let (world, lag) = (showing.world, showing.lag);
    let (rules, camp, now) = (world.game().rules(), camp(world), world.frame().0 as f32 - lag);
    let table = Table { mind, rules, camp, now, lag, time: showing.time as f32 };
    match camp.raid.screen.get() {
        Screen::Depths => base::draw_depths(canvas, &table),
        Screen::Summary => base::draw_summary(canvas, &table),
        Screen::Squad => squad::draw(canvas, &table),
        Screen::Tree => tree::draw(canvas, &table),
        Screen::Floor => {
            floor::draw(canvas, &table);
            hud::draw(canvas, &table);
        }
    }
    let refusal =
        |(event, _)| if let Event::Refused(refusal) = event { Some(refusal) } else { None };
    table.recent(2.5).rev().find_map(refusal).inspect(|refusal| canvas.toast(refusal, BLOOD));
}

/// How many the screen has.
pub(crate) fn pages(rules: &Rules, camp: &Camp) -> usize {
    if camp.raid.screen == Screen::Depths {
        base::pages(rules, camp)
    } else {
        squad::pages(rules, camp)
    }
}

/// A cell, and the item in it with its tip.
fn draw_item(canvas: &mut Canvas<'_>, rules: &Rules, item: Item, rect: Rect) {
    let edge = item.kind().map_or(PALETTE.edge, |_| art::rarity(item.rarity.get()));
    canvas.draw(
        Shape::rect(rect)
            .rounded(5.0)
            .fill(PALETTE.backdrop.mix(edge, 0.2))
            .outline(1.5, edge.darken(0.15)),
    );
    if let Some(kind) = item.kind() {
        canvas.sketch(art::item(kind), rect.center(), 0.42 * rect.size().x);
        canvas.tip(rect, || words::item(rules, item));
    }
}

/// Buttons on either side of the page's number.
fn draw_pager(canvas: &mut Canvas<'_>, table: &Table<'_>, corner: gemlock_renderer::Vec2) {
    let (page, pages) = (table.mind.page, pages(table.rules, table.camp));
    canvas.text(
        format_args!("{} / {pages}", page + 1),
        corner + vec2(100.0, 13.0),
        canvas.muted(15.0).align(Align::Center),
    );
    for (right, key, label, to) in [
        (0.0, Key::Back, "<", page.checked_sub(1)),
        (134.0, Key::Extract, ">", Some(page + 1).filter(|&next| next < pages)),
    ] {
        let rect = Rect::new(corner.x + right, corner.y, 66.0, 26.0);
        canvas.button(
            rect,
            table.mind.keyed(key, label),
            Act::Page(to.unwrap_or(page)),
            to.is_none().then_some(&"There is no further page."),
        );
    }
}
