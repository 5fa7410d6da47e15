use gemlock_renderer::wgpu::{self, TextureFormat, TextureUsages};
use gemlock_renderer::{Cut, Error, Renderer, TextStyle};

use super::*;

fn varied_scene() -> Scene {
    let mut scene = Scene::new(100, 100, Color::hex(0x203040));
    let mut layer = scene.overlay();
    layer.draw(Shape::rect(Rect::new(0.0, 0.0, 10.0, 10.0)).fill(Color::hex(0xc08020)));
    layer.draw(Shape::gem(MIDDLE, 30.0, 7, Cut::Brilliant).fill(RED).rotated(0.3));
    layer.text("Рубин 3", vec2(5.3, 90.0), TextStyle::new(13.0));
    scene
}

fn target(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: 64, height: 1, ..Default::default() },
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        dimension: wgpu::TextureDimension::D2,
        format,
        view_formats: &[],
        sample_count: 1,
        mip_level_count: 1,
        label: None,
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn first_row(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Vec<u8> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 256,
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

#[test]
fn rows_line_up_at_any_width() {
    for width in [1, 63, 64, 65, 333, 8192] {
        let mut scene = Scene::new(width, 3, BLUE);
        scene.overlay().draw(Shape::rect(Rect::new(width as f32 - 1.0, 1.0, 1.0, 1.0)).fill(RED));
        let image = capture(&scene);
        assert_eq!(image.rgba().len(), width as usize * 12);
        for (x, y) in (0..width).flat_map(|x| (0..3).map(move |y| (x, y))) {
            let Color { r, b, .. } = image.pixel(x, y).unwrap();
            assert_eq!(r > b, (x, y) == (width - 1, 1), "({x}, {y}) of {width}");
        }
        assert_eq!(image.pixel(width, 0), None);
    }
}

#[test]
fn a_scene_gives_the_same_pixels_again_and_on_a_new_device() {
    let first = capture(&varied_scene());
    assert_eq!(capture(&varied_scene()), first);
    assert_eq!(open().capture(&varied_scene()).unwrap(), first);
}

#[test]
fn the_png_holds_the_pixels() {
    let image = capture(&varied_scene());
    let file = std::io::Cursor::new(image.to_png().unwrap());
    let mut decoded = vec![0; 40_000];
    let info = png::Decoder::new(file).read_info().unwrap().next_frame(&mut decoded).unwrap();
    assert_eq!([info.width, info.height], [100, 100]);
    assert_eq!(decoded, image.rgba());
}

#[test]
fn a_translucent_pixel_is_not_premultiplied() {
    let color = Color::hex(0xc08040).alpha(0.5);
    assert_pixel(&capture(&Scene::new(1, 1, color)), 0, 0, color);
    let mut scene = Scene::new(9, 9, Color::TRANSPARENT);
    scene.overlay().draw(Shape::rect(WHOLE).fill(color));
    assert_pixel(&capture(&scene), 4, 4, color);
}

#[test]
fn a_size_of_zero_or_past_the_limit_is_refused() {
    for (width, height) in [(0, 10), (10, 0), (8193, 10), (u32::MAX, u32::MAX)] {
        let expected = format!(
            "cannot draw a {width}x{height} picture: each side must be from 1 to 8192 pixels"
        );
        let error = gpu().capture(&Scene::new(width, height, RED)).unwrap_err();
        assert_eq!(error.to_string(), expected);
        assert_eq!(Offscreen::check_size(width, height).unwrap_err().to_string(), expected);
    }
    Offscreen::check_size(8192, 8192).unwrap();
}

#[test]
fn a_smaller_target_of_any_window_format_gets_the_same_colours() {
    let gpu = gpu();
    let (device, queue) = gpu.gpu();
    for (format, expected) in [
        (TextureFormat::Rgba8Unorm, [0xc0, 0x80, 0x20, 0xff, 0x20, 0x30, 0x40, 0xff]),
        (TextureFormat::Bgra8UnormSrgb, [0x20, 0x80, 0xc0, 0xff, 0x40, 0x30, 0x20, 0xff]),
    ] {
        let view = target(device, format);
        Renderer::new(device, queue, format).unwrap().draw(&varied_scene(), &view).unwrap();
        let row = first_row(device, queue, view.texture());
        let either_side_of_the_edge = &row[36..44];
        let close = either_side_of_the_edge.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(close, "{format:?}: {either_side_of_the_edge:x?}");
    }
}

#[test]
fn a_wrong_format_is_an_error_and_the_renderer_survives_it() {
    let gpu = gpu();
    let (device, queue) = gpu.gpu();
    let depth = Renderer::new(device, queue, TextureFormat::Depth32Float);
    assert!(matches!(depth, Err(Error::Device(_))));
    let mut renderer = Renderer::new(device, queue, TextureFormat::Rgba8Unorm).unwrap();
    let mismatch = renderer.draw(&varied_scene(), &target(device, TextureFormat::R8Unorm));
    assert!(matches!(mismatch, Err(Error::Device(_))));
    renderer.draw(&varied_scene(), &target(device, TextureFormat::Rgba8Unorm)).unwrap();
}

#[test]
fn a_lost_device_is_an_error() {
    let mut offscreen = open();
    offscreen.gpu().0.destroy();
    for _ in 0..2 {
        assert!(matches!(offscreen.capture(&varied_scene()), Err(Error::Device(_))));
    }
}

#[test]
fn with_no_adapter_drawing_fails_and_says_what_to_install() {
    // No such backend is built in, so this copy of the tests finds no adapter.
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "capture::the_png_holds_the_pixels", "--nocapture"])
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    assert!(!run.status.success());
    assert!(String::from_utf8_lossy(&run.stderr).contains("install mesa-vulkan-drivers"));
}
