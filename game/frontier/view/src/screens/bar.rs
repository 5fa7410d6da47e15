//! The top of the campaign's screens: where to go, and what the realm owns.

use gemlock_core::Choice;
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Command, House, Item, Offer, Place, Resource};
use gemlock_renderer::{Rect, Shape, vec2};

use super::{Act, BAD, Canvas, PALETTE, Table, amount};
use crate::art;
use crate::words::{self, name};

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let realm = &table.lord.realm;
    canvas.draw(
        Shape::rect(Rect::new(0.0, 0.0, 1280.0, 52.0))
            .fill(PALETTE.panel)
            .gradient(PALETTE.panel.darken(0.3)),
    );
    if table.lord.level.phase == Phase::None {
        Place::ALL.iter().for_each(|&place| draw_tab(canvas, table, place));
    } else {
        let node = table.rules.nodes.get(usize::from(table.lord.level.node));
        node.map(|node| {
            canvas.text(name(&node.name), vec2(20.0, 26.0), canvas.heading(22.0).max_width(300.0))
        });
    }
    let mut x = 345.0;
    let mut show = |canvas: &mut Canvas<'_>, sketch, count: u32, tip: &dyn Fn() -> String| {
        let count = if count < 100_000 { count.to_string() } else { format!("{}k", count / 1000) };
        let width = amount(canvas, sketch, vec2(x, 26.0), count, PALETTE.text).max(68.0);
        canvas.tip(Rect::new(x, 6.0, width, 40.0), tip);
        x += width;
    };
    show(canvas, art::COIN, realm.gold, &|| {
        "Gold\nThe merchant pays it. It buys houses and a larger workshop.".into()
    });
    for (&resource, count) in Resource::ALL.iter().zip(realm.raw) {
        show(canvas, art::piece(resource), count, &|| {
            format!("Raw {resource}\nWon in levels. Two make a piece in the workshop.")
        });
    }
    for (&item, count) in Item::ALL.iter().zip(realm.stock) {
        show(canvas, art::piece(item), count, &|| words::item(item));
    }
}

fn draw_tab(canvas: &mut Canvas<'_>, table: &Table<'_>, place: Place) {
    let (rect, lord) =
        (Rect::new(16.0 + 106.0 * place.index() as f32, 8.0, 100.0, 36.0), table.lord);
    let is_here = lord.realm.place == place;
    canvas.tab(rect, name(place), Act::Give(Command::Go(place)), is_here);
    let has_work = |house: &House| {
        lord.realm.houses[house.index()].stored > 0
            || lord.realm.check_build(table.rules, *house).is_ok()
    };
    let calls = match place {
        Place::Map => false,
        Place::Workshop => {
            lord.check_offer(table.rules, Offer::Gold).is_ok()
                || lord.realm.orders == 0 && lord.realm.cleared != 0
        }
        Place::Houses => House::ALL.iter().any(has_work),
    };
    if calls && !is_here {
        canvas.draw(
            Shape::circle(vec2(rect.max.x - 4.0, rect.min.y + 4.0), 7.0)
                .fill(BAD)
                .outline(1.5, PALETTE.text),
        );
    }
}
