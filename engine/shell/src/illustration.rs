//! The stills in the report of `desync --html`.

use std::panic::{self, AssertUnwindSafe};

use gemlock_cli::{Error, Illustration};
use gemlock_core::desync::{Divergence, Side};
use gemlock_core::{Setup, World};
use gemlock_renderer::{Color, Scene};
use gemlock_viewer::{Still, StillRenderer};
use serde_json::Value as Json;

use crate::{Focus, Framing, View};

const MAX_MARKS: usize = 200;

/// One still for each side of a desync, with the differing fields marked. If a side's state cannot be
/// drawn, its values are marked on the other side's.
pub(crate) fn illustrate<V: View>(
    setup: &Setup,
    finding: &Divergence,
) -> Result<Vec<Illustration>, Error> {
    let (start, mut gpu) = (World::<V::Game>::new(setup)?, None);
    let load = |side: &Side| start.with_any_image(finding.frame, side.image.as_deref()?).ok();
    let (worlds, mut illustrations) = (finding.sides.each_ref().map(load), Vec::new());
    for (index, side) in finding.sides.iter().enumerate() {
        let draw = |world: &Option<_>| draw::<V>(setup, world.as_ref()?, finding, index);
        let violation = worlds[index].as_ref().and_then(|world| world.check().err());
        let mut caption =
            violation.map_or(side.name.clone(), |violation| format!("{} ({violation})", side.name));
        let still = draw(&worlds[index]).or_else(|| {
            caption += &format!(
                ": its values, marked on the picture of {}",
                finding.sides[1 - index].name
            );
            draw(&worlds[1 - index])
        });
        let Some(mut still) = still else { continue };
        let gpu = gpu.get_or_insert_with(StillRenderer::new).as_mut().map_err(Error::new)?;
        let png = gpu.capture(&mut still).and_then(|image| image.to_png()).map_err(Error::new)?;
        illustrations.push(Illustration::new(caption, png));
    }
    Ok(illustrations)
}

/// `None` if the view panics, which a corrupt state can cause.
fn draw<V: View>(
    setup: &Setup,
    world: &World<V::Game>,
    finding: &Divergence,
    side: usize,
) -> Option<Still> {
    let format_value = |value: &Json| match value {
        Json::Null => "none".to_owned(),
        Json::Object(_) | Json::Array(_) => "only here".to_owned(),
        _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    };
    let fields =
        finding.fields.iter().filter(|field| field.peer == finding.fields[0].peer).take(MAX_MARKS);
    let marks: Vec<_> =
        fields.map(|field| (&*field.path, format_value([&field.a, &field.b][side]))).collect();
    let mut foci = marks.iter().map(|(path, _)| V::focus_on(path));
    let focus = foci.next().filter(|&first| foci.all(|other| other == first)).unwrap_or(Focus::All);

    let scene = Scene::new(1280, 720, Color::BLACK);
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let drawn = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut view = V::new(setup, world.game());
        let framing = Framing::new(focus, scene.bounds());
        let mut still = Still::of_view(&mut view, world, framing, scene);
        view.mark(world, &marks, &mut still.scene);
        still
    }));
    panic::set_hook(hook);
    drawn.ok()
}
