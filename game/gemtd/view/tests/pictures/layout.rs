use gemlock_core::{BotLevel, Game, Seat};
use gemlock_gemtd::map::Cell;
use gemlock_renderer::{MAX_CAPTURE_SIDE, Rect, Renderer, Scene, vec2, wgpu};
use gemlock_viewer::{Focus, Framing, View};

use crate::{Stage, UNTOUCHED, capture, gpu, setup};

#[test]
fn boards_are_whole_and_apart_at_any_size_shape_and_count() {
    let sizes = [[1280, 720], [720, 1280], [1001, 997], [3000, 200], [90, 2000], [33, 17], [1, 1]];
    for (width, height) in [(37, 37), (5, 5), (48, 5), (5, 48)] {
        let board = format!("width = {width}\nheight = {height}\nroute = [[0, 0], [4, 4]]");
        for players in 1..=8 {
            let mode = if players == 1 { "solo" } else { "versus" };
            let mut stage = Stage::new(&setup(mode, players, &board));
            for (size, focus, shown) in sizes.into_iter().flat_map(|size| {
                [(size, Focus::All, players), (size, Focus::Seat(Seat(players as u8 - 1)), 1)]
            }) {
                let case = format!("{players} of {width}x{height} in {size:?}, {focus:?}");
                let picture = stage.scene(focus, size).bounds();
                let cameras: Vec<_> = Seat::all(8).filter_map(|s| stage.view.camera(s)).collect();
                assert_eq!(cameras.len(), shown, "{case}");
                for (index, camera) in cameras.iter().enumerate() {
                    let place = camera.viewport();
                    assert!(picture.contains(place.min) && picture.contains(place.max), "{case}");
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
fn eight_boards_take_most_of_a_wide_or_a_tall_picture() {
    let mut stage = Stage::new(&setup("versus", 8, ""));
    for size in [[1280, 720], [720, 1280]] {
        let picture = stage.scene(Focus::All, size).bounds().size().element_product();
        let board = stage.view.camera(Seat(0)).unwrap().viewport().size().element_product();
        assert!(8.0 * board > picture / 2.0, "{size:?}");
    }
}

#[test]
fn the_view_covers_its_area_and_nothing_else() {
    let mut stage = Stage::duel();
    for area in [Rect::new(40.0, 30.0, 300.0, 200.0), Rect::new(40.0, 30.0, 0.0, 200.0)] {
        for focus in [Focus::All, Focus::Seat(Seat(1))] {
            let mut scene = Scene::new(400, 300, UNTOUCHED);
            stage.view.draw(&stage.world, Framing::new(focus, area), &mut scene);
            for (index, &pixel) in capture(&scene).pixels().iter().enumerate() {
                let at = vec2((index % 400) as f32, (index / 400) as f32);
                assert_eq!(pixel != UNTOUCHED, area.contains(at), "{at}");
            }
        }
    }
}

#[test]
fn the_letters_of_the_largest_pictures_fit_in_the_atlas() {
    let mut setup = setup("versus", 8, "");
    for (player, first) in setup.players.iter_mut().zip(('А'..).step_by(8)) {
        player.name = (first..).take(8).collect();
    }
    let mut stage = Stage::new(&setup);
    // A target of one pixel spares the drawing, and every letter is still rasterised.
    let gpu = gpu();
    let ((device, queue), format) = (gpu.gpu(), wgpu::TextureFormat::Rgba8UnormSrgb);
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let mut renderer = Renderer::new(device, queue, format).unwrap();
    for focus in [Focus::All, Focus::Seat(Seat(0))] {
        for height in [4320, MAX_CAPTURE_SIDE] {
            let scene = stage.scene(focus, [MAX_CAPTURE_SIDE, height]);
            renderer.draw(&scene, &target.create_view(&Default::default())).unwrap();
        }
    }
}

#[test]
fn a_view_that_followed_a_match_draws_what_a_new_one_does() {
    let setup = setup("versus", 3, "");
    let mut stage = Stage::new(&setup);
    let bot = |seat| stage.world.game().bot(seat, BotLevel::Normal, 1);
    let mut bots: Vec<_> = Seat::all(3).filter_map(bot).collect();
    while stage.board().player.round < 4 || stage.board().creeps.is_empty() {
        assert!(!stage.world.is_over());
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&stage.world)).collect();
        stage.world.step(&inputs);
        if stage.world.frame().0.is_multiple_of(17) {
            stage.scene(Focus::Seat(Seat(0)), [640, 360]);
        }
    }
    let followed = stage.shoot_with(Focus::All, [960, 400]);
    stage.view = View::new(&setup, stage.world.game());
    assert_eq!(stage.shoot_with(Focus::All, [960, 400]).image, followed.image);

    let cell: Cell = stage.board().towers[0].cell;
    let unbuilt = Stage::new(&setup).shoot_with(Focus::All, [960, 400]);
    assert_ne!(followed.patch(cell, 0.4), unbuilt.patch(cell, 0.4));
}
