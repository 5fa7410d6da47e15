use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Stone, Tower};
use gemlock_gemtd::{Gem, Quality};
use gemlock_renderer::{Color, vec2};

use crate::{Capture, Fixture, SMALL, assert_distinct, brightness, setup};

const SITE: Cell = Cell::new(2, 6);

fn kept(gem: Gem, quality: Quality) -> Tower {
    Tower { fresh: false.into(), ..Tower::gem(SITE, gem, quality, 1) }
}

fn capture_alone(fixture: &mut Fixture, tower: Tower) -> Capture {
    fixture.board().towers.clear();
    fixture.board().turrets.clear();
    fixture.place(tower);
    fixture.capture()
}

/// Which pixels within the plinth's rim the stone covers.
fn silhouette(capture: &Capture) -> Vec<bool> {
    capture.patch(SITE, 0.4).iter().map(|pixel| pixel.r.max(pixel.g).max(pixel.b) > 75).collect()
}

#[test]
fn a_gem_shows_its_colour_on_its_cell() {
    let mut fixture = Fixture::duel();
    for (gem, channel) in [(Gem::Ruby, 0), (Gem::Emerald, 1), (Gem::Sapphire, 2)] {
        let capture = capture_alone(&mut fixture, kept(gem, Quality::Normal));
        let stands_out = |Color { r, g, b, .. }| {
            let mut others = vec![r, g, b];
            let own = others.remove(channel);
            others.iter().all(|&other| own.saturating_sub(other) > 50)
        };
        assert!(stands_out(capture.at(vec2(2.05, 6.05))), "{gem}");
        assert!(!stands_out(capture.at(vec2(6.05, 2.05))), "{gem} is also on the mirrored cell");
    }
}

#[test]
fn the_eight_outlines_differ_without_their_colours() {
    let mut fixture = Fixture::duel();
    let outline = |&gem: &Gem| {
        (gem.to_string(), silhouette(&capture_alone(&mut fixture, kept(gem, Quality::Chipped))))
    };
    assert_distinct(&Gem::ALL.iter().map(outline).collect::<Vec<_>>(), 30);
}

#[test]
fn a_better_gem_is_larger() {
    let mut fixture = Fixture::duel();
    let areas =
        [Quality::Chipped, Quality::Flawed, Quality::Normal, Quality::Flawless].map(|quality| {
            silhouette(&capture_alone(&mut fixture, kept(Gem::Topaz, quality)))
                .iter()
                .filter(|&&on| on)
                .count()
        });
    assert!(areas.is_sorted_by(|worse, better| worse < better), "{areas:?}");
}

#[test]
fn quality_freshness_and_siege_each_show() {
    let (mut fixture, plain) = (Fixture::duel(), kept(Gem::Ruby, Quality::Normal));
    let marked = [Tower { fresh: true.into(), ..plain }, Tower { disabled: true.into(), ..plain }];
    let towers = Quality::ALL.iter().map(|&quality| kept(Gem::Ruby, quality)).chain(marked);
    let sample =
        |tower| (format!("{tower:?}"), capture_alone(&mut fixture, tower).patch(SITE, 0.7));
    assert_distinct(&towers.map(sample).collect::<Vec<_>>(), 200);
}

#[test]
fn a_mods_specials_differ_even_with_one_recipe() {
    let special = |number| {
        format!(
            "[specials.a{number:02}]\nparts = ['chipped ruby', 'chipped ruby', 'chipped opal']\n\
             shape = 'line'\nactive = {{ kind = 'blast', gold = 1, cooldown_s = 1, percent = 1 }}\n\
             tower = {{ damage = 1, cooldown_s = 1, range_cells = 1, damage_type = 'mixed', \
             projectile_speed = 0, hits = 'both' }}\n"
        )
    };
    let specials: String = (0..60).map(special).collect();
    let mut fixture = Fixture::new(&setup("solo", 1, &format!("{SMALL}\n{specials}")));
    let plain = kept(Gem::Ruby, Quality::Normal);
    let sample = |special: u8| {
        (
            special.to_string(),
            capture_alone(&mut fixture, Tower { special, ..plain }).patch(SITE, 0.8),
        )
    };
    assert_distinct(&[0, 1, 2, 5, 6, 11, 21, 26, 51].map(sample), 100);
}

#[test]
fn the_road_bends_round_a_stone_and_back_after_a_seek() {
    let mut fixture = Fixture::duel();
    let straight = fixture.capture();
    for y in [0, 1] {
        fixture.board().stones.try_push(Stone { cell: Cell::new(4, y), round: 1 }).unwrap();
    }
    let bent = fixture.capture();
    let detour = vec2(4.0, 2.0);
    assert!(brightness(bent.at(detour)) > brightness(straight.at(detour)) + 40);
    fixture.board().stones.clear();
    assert_eq!(fixture.capture().image, straight.image);
}
