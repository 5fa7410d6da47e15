//! The match at a glance: its mode, its wave and its clock.

use gemlock_core::Choice;
use gemlock_gemtd::{Gem, Mode, TICK_RATE, boards};
use gemlock_renderer::{Rect, Shape, vec2};

use super::icon;
use super::sheet::{PAD, Sheet, bold, plain};
use crate::format::{abbreviated, title};
use crate::moment::Moment;
use crate::palette;
use crate::playfield::gem;

pub(super) fn draw(sheet: &mut Sheet<'_>, moment: &Moment<'_>) {
    let (world, y) = (moment.world, sheet.size.y / 2.0);
    let (rules, mode) = (world.game().rules(), world.game().mode());
    sheet.layer.draw(Shape::rect(sheet.whole()).fill(palette::CARD).gradient(palette::CARD_LOW));
    let rule = Rect::new(0.0, sheet.size.y - 1.0, sheet.size.x, 1.0);
    sheet.layer.draw(Shape::rect(rule).fill(palette::EDGE));

    sheet.layer.draw(gem::stone(Gem::Ruby, vec2(PAD + 9.0, y), 11.0));
    let x = sheet.text("GEM TD", PAD + 27.0, y, bold(16.0, palette::TEXT));
    let x = sheet.text(title(mode.name()), x + 10.0, y, plain(14.0, palette::MUTED));
    let left = match mode {
        Mode::Versus => {
            let living = boards(world).filter(|(seat, _)| !moment.player(*seat).has_fallen());
            format!(" · {} of {} left", living.count(), world.players())
        }
        Mode::Solo | Mode::Party => {
            let score = moment.standing(gemlock_core::Seat(0)).map_or(0, |team| team.score);
            format!(" · score {}", abbreviated(score))
        }
    };
    let left = sheet.text(left, x, y, plain(14.0, palette::MUTED)) + PAD;

    let now = world.frame();
    let x = sheet.text_to(now.clock(TICK_RATE), sheet.right(), y, bold(17.0, palette::TEXT));
    let right =
        sheet.text_to(format_args!("frame {now}"), x - 10.0, y, plain(12.0, palette::MUTED));

    // The arena is a second ahead of the boards, so it would disagree with their panels.
    let rounds = boards(world).map(|(_, board)| board.player.round);
    let round = rounds.max().unwrap_or(1);
    let creep = &rules.wave(round).creep;
    let (wave, of) = (format!("WAVE {round}"), format!(" / {}", rules.last_wave()));
    let (wave_style, of_style) = (bold(18.0, palette::GOLD), plain(14.0, palette::MUTED));
    let width = wave_style.measure(&wave) + of_style.measure(&of) + 110.0;
    let x = ((sheet.size.x - width) / 2.0).max(left);
    let x = sheet.text(wave, x, y, wave_style);
    let x = sheet.text(of, x, y, of_style);
    icon::portrait(
        &mut sheet.layer,
        &rules.creeps[rules.creep_named(creep)],
        vec2(x + 26.0, y),
        7.5,
    );
    sheet.text(title(creep), x + 48.0, y, bold(14.0, palette::TEXT).max_width(right - x - 56.0));
}
