//! The list of recorded matches.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use gemlock_cli::ReplayFile;
use gemlock_cli::terminal::{count, escape};
use gemlock_core::Ending;
use gemlock_core::replay::Tail;

use crate::app::Opened;
use crate::desk::Desk;
use crate::local::Save;
use crate::theme;

const ROW: f32 = 48.0;

pub(super) struct Replays {
    folder: PathBuf,
    /// Newest first.
    rows: Vec<Row>,
}

struct Row {
    path: PathBuf,
    written: SystemTime,
    /// Its two lines, and whether it can be continued. A file is read when its row comes into view.
    summary: Option<(String, String, bool)>,
}

impl Replays {
    pub(super) fn new(desk: &Desk) -> Self {
        let folder = desk.folder.join("replays");
        let row = |entry: std::fs::DirEntry| {
            let (path, file) = (entry.path(), std::fs::metadata(entry.path()).ok()?);
            let is_replay = file.is_file() && path.extension()?.eq_ignore_ascii_case("replay");
            is_replay.then_some(Row { path, written: file.modified().ok()?, summary: None })
        };
        let mut rows: Vec<_> =
            std::fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(row).collect();
        rows.sort_by_key(|row| Reverse(row.written));
        Self { folder, rows }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Opened> {
        ui.add(
            Label::new(RichText::new(format!("In {}", self.folder.display())).weak()).truncate(),
        );
        if self.rows.is_empty() {
            ui.label("Every match that you play is recorded, and will be listed here.");
        }
        let mut opened = None;
        let list = ScrollArea::vertical()
            .min_scrolled_height(430.0)
            .max_height(430.0)
            .auto_shrink([false, true]);
        list.show_rows(ui, ROW, self.rows.len(), |ui, shown| {
            for row in &mut self.rows[shown] {
                let size = vec2(ui.available_width() - 14.0, ROW);
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    opened = row.show(ui, desk).or(opened.take());
                });
            }
        });
        opened
    }
}

impl Row {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Opened> {
        let (what, detail, is_unfinished) =
            self.summary.get_or_insert_with(|| summarise(&self.path));
        let watches = ui.button("Watch").clicked();
        let continues = *is_unfinished && ui.add(theme::primary("Continue")).clicked();
        ui.weak(super::age(self.written));
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add_space(5.0);
            ui.add(Label::new(RichText::new(&*what).size(16.0)).truncate());
            ui.add(Label::new(RichText::new(&*detail).weak()).truncate());
        });
        let open = |file: ReplayFile| {
            if continues {
                return super::resume(desk, file);
            }
            desk.choose(desk.titles.named(Some(&file.replay().setup().game))?);
            (desk.title.watch)(desk, file)
        };
        (watches || continues).then(|| ReplayFile::open(&self.path).and_then(open))
    }
}

fn summarise(path: &Path) -> (String, String, bool) {
    let file = match ReplayFile::open(path) {
        Ok(file) => file,
        Err(error) => return ("Unreadable".into(), escape(error), false),
    };
    let (replay, setup) = (file.replay(), file.replay().setup());
    let ending = match replay.tail() {
        Tail::Complete(footer) if footer.outcome.ending == Ending::Finished => "finished",
        Tail::Complete(_) | Tail::CutShort => "unfinished",
        Tail::Damaged { .. } => "damaged",
    };
    let (mode, length) = (theme::title(&setup.mode), replay.frames().clock(setup.tick_rate));
    let names: Vec<_> = setup.players.iter().map(|player| &*player.name).collect();
    let players = count(names.len() as u64, "player");
    let what = format!("{mode} · {players} · {length} · {ending}");
    let detail = format!("{} rules · {}", setup.ruleset_name, names.join(", "));
    (escape(what), escape(detail), Save::path(path).exists())
}
