use gemlock_core::{BotLevel, Game, Seat};
use gemlock_gemtd::map::Cell;
use gemlock_renderer::{MAX_CAPTURE_SIDE, Rect, Scene, vec2};
use gemlock_viewer::{Focus, Framing, Still, View, theme};

use crate::{Fixture, UNTOUCHED, capture, setup};

#[test]
fn boards_are_whole_and_apart_at_any_size_shape_and_count() {
    let sizes = [[1280, 720], [720, 1280], [1001, 997], [3000, 200], [90, 2000], [33, 17], [1, 1]];
    for (width, height) in [(37, 37), (5, 5), (48, 5), (5, 48)] {
        let board = format!("width = {width}\nheight = {height}\nroute = [[0, 0], [4, 4]]");
        for players in 1..=8 {
            let mode = if players == 1 { "solo" } else { "versus" };
            let mut fixture = Fixture::new(&setup(mode, players, &board));
            for (size, focus, shown) in sizes.into_iter().flat_map(|size| {
                let last = Seat(players as u8 - 1);
                let pair = Focus::Pair(last, Seat(0));
                [
                    (size, Focus::All, players),
                    (size, Focus::Seat(last), 1),
                    (size, pair, players.min(2)),
                ]
            }) {
                let case = format!("{players} of {width}x{height} in {size:?}, {focus:?}");
                let bounds = fixture.still(focus, size).scene.bounds();
                let cameras: Vec<_> = Seat::all(8).filter_map(|s| fixture.view.camera(s)).collect();
                assert_eq!(cameras.len(), shown, "{case}");
                for (index, camera) in cameras.iter().enumerate() {
                    let place = camera.viewport();
                    assert!(bounds.contains(place.min) && bounds.contains(place.max), "{case}");
                    for corner in [vec2(-0.5, -0.5), vec2(width as f32 - 0.5, height as f32 - 0.5)]
                    {
                        assert!(place.contains(camera.to_pixel(corner)), "{case}");
                    }
                    let mut others = cameras[..index].iter();
                    assert!(others.all(|other| !other.viewport().overlaps(place)), "{case}");
                }
            }
        }
    }
}

#[test]
fn eight_boards_take_most_of_a_wide_or_a_tall_still() {
    let mut fixture = Fixture::new(&setup("versus", 8, ""));
    for size in [[1280, 720], [720, 1280]] {
        let bounds = fixture.still(Focus::All, size).scene.bounds().size().element_product();
        let board = fixture.view.camera(Seat(0)).unwrap().viewport().size().element_product();
        assert!(8.0 * board > bounds / 2.0, "{size:?}");
    }
}

#[test]
fn the_view_covers_its_area_and_nothing_else() {
    let mut fixture = Fixture::duel();
    // The first is wide enough for panels, and the second is not.
    for area in [340.0, 300.0, 0.0].map(|width| Rect::new(40.0, 30.0, width, 200.0)) {
        for focus in [Focus::All, Focus::Seat(Seat(1))] {
            let (framing, scene) = (Framing::new(focus, area), Scene::new(400, 300, UNTOUCHED));
            let still = Still::of_view(&mut fixture.view, &fixture.world, framing, scene);
            for (index, &pixel) in capture(still).pixels().iter().enumerate() {
                let at = vec2((index % 400) as f32, (index / 400) as f32);
                assert_eq!(pixel != UNTOUCHED, area.contains(at), "{at}");
            }
        }
    }
}

#[test]
fn the_largest_still_has_its_glyphs_and_icons() {
    let mut setup = setup("versus", 8, "");
    for (player, first) in setup.players.iter_mut().zip(('А'..).step_by(8)) {
        player.name = (first..).take(8).collect();
    }
    let mut fixture = Fixture::new(&setup);
    for focus in [Focus::All, Focus::Seat(Seat(0))] {
        let large = fixture.capture_with(focus, [MAX_CAPTURE_SIDE, 4608]).image;
        let small = fixture.capture_with(focus, [1280, 720]).image;
        // The left panel's names, in the first and the last seat's colour, and its heart icons.
        for color in [theme::seat(Seat(0)), theme::seat(Seat(7)), theme::DANGER].map(theme::paint) {
            let [large, small] = [&large, &small].map(|image| {
                let width = image.size()[0] as usize;
                let panel = image.pixels().chunks(width).flat_map(|row| &row[..width / 5]);
                panel.filter(|&&pixel| pixel == color).count()
            });
            assert!(large > 1000 && large > 20 * small, "{color:?}: {large} and {small}");
        }
    }
}

#[test]
fn a_view_that_followed_a_match_draws_what_a_new_one_does() {
    let setup = setup("versus", 3, "");
    let mut fixture = Fixture::new(&setup);
    let bot = |seat| fixture.world.game().bot(seat, BotLevel::Normal, 1);
    let mut bots: Vec<_> = Seat::all(3).filter_map(bot).collect();
    while fixture.board().player.round < 4 || fixture.board().creeps.is_empty() {
        assert!(!fixture.world.is_over());
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&fixture.world)).collect();
        fixture.world.step(&inputs);
        if fixture.world.frame().0.is_multiple_of(17) {
            let mut scene = Scene::new(640, 360, UNTOUCHED);
            let framing = Framing::new(Focus::Seat(Seat(0)), scene.bounds());
            fixture.view.draw(&fixture.world, framing, &mut scene);
        }
    }
    let followed = fixture.capture_with(Focus::All, [960, 400]);
    fixture.view = View::new(&setup, fixture.world.game());
    assert_eq!(fixture.capture_with(Focus::All, [960, 400]).image, followed.image);

    let cell: Cell = fixture.board().towers[0].cell;
    let empty = Fixture::new(&setup).capture_with(Focus::All, [960, 400]);
    assert_ne!(followed.patch(cell, 0.4), empty.patch(cell, 0.4));
}
