//! The list of recorded matches.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Align, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use gemlock_cli::ReplayFile;
use gemlock_cli::terminal::{count, escape};
use gemlock_core::Ending;
use gemlock_core::replay::Tail;

use crate::app::takes_key;
use crate::desk::Desk;
use crate::local::Save;
use crate::theme;

const ROW: f32 = 48.0;

pub(super) struct Replays {
    folder: PathBuf,
    /// Newest first.
    rows: Vec<Row>,
    /// The path of a replay elsewhere, as it was pasted.
    other: String,
}

struct Row {
    path: PathBuf,
    written: SystemTime,
    /// Its two lines, and how it can go on. A file is read when its row comes into view.
    summary: Option<(String, String, Option<Choice>)>,
}

/// What to do with a replay.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Watch,
    /// A saved match against bots.
    Continue,
    /// An online match that was interrupted.
    Resume,
}

impl Replays {
    pub(super) fn new(desk: &Desk) -> Self {
        let folder = desk.folder.join("replays");
        let row = |path: PathBuf| {
            let written = std::fs::metadata(&path).ok()?.modified().ok()?;
            let is_replay = path.extension()?.eq_ignore_ascii_case("replay");
            is_replay.then_some(Row { path, written, summary: None })
        };
        let mut rows: Vec<_> =
            gemlock_text::files_in(&folder).into_iter().filter_map(row).collect();
        rows.sort_by_key(|row| Reverse(row.written));
        Self { folder, rows, other: String::new() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &Desk) -> Option<(Choice, PathBuf)> {
        let mut opened = self.show_other(ui, desk).map(|path| (Choice::Watch, path));
        let place = format!("These are in {}", self.folder.display());
        ui.add(Label::new(RichText::new(place).weak()).truncate());
        if self.rows.is_empty() {
            ui.label("Every match that you play is recorded, and will be listed here.");
        }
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

    fn show_other(&mut self, ui: &mut Ui, desk: &Desk) -> Option<PathBuf> {
        let hint = match desk.takes_dropped_files {
            true => "Drop any replay on the window, or paste its path here",
            false => "Copy any replay in your file manager, and paste it or its path here",
        };
        let row = ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.other).hint_text(hint);
            let field = ui.add(field.desired_width(660.0)).accessible_name(hint);
            let is_entered = field.lost_focus() && takes_key(ui, Key::Enter);
            ui.button("Open").clicked() || is_entered
        });
        (row.inner && !self.other.trim().is_empty()).then(|| pasted_path(&self.other))
    }
}

/// File managers copy a file as its path, as its path in quotes, or as a `file:` URL.
fn pasted_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let text = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text);
    let from_url = url::Url::parse(text).ok().filter(|url| url.scheme() == "file");
    let from_home = || Some(std::env::home_dir()?.join(text.strip_prefix("~/")?));
    from_url.and_then(|url| url.to_file_path().ok()).or_else(from_home).unwrap_or(text.into())
}

impl Row {
    fn show(&mut self, ui: &mut Ui, desk: &Desk) -> Option<(Choice, PathBuf)> {
        let (what, detail, sequel) =
            self.summary.get_or_insert_with(|| summarise(&self.path, desk));
        let watches = ui.button("Watch").clicked().then_some(Choice::Watch);
        let goes_on = sequel.filter(|&sequel| match sequel {
            Choice::Resume => ui.button("Resume online").clicked(),
            _ => ui.add(theme::primary("Continue")).clicked(),
        });
        ui.weak(super::age(self.written));
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add_space(5.0);
            ui.add(Label::new(RichText::new(&*what).size(16.0)).truncate());
            ui.add(Label::new(RichText::new(&*detail).weak()).truncate());
        });
        watches.or(goes_on).map(|choice| (choice, self.path.clone()))
    }
}

fn summarise(path: &Path, desk: &Desk) -> (String, String, Option<Choice>) {
    let file = match ReplayFile::open(path) {
        Ok(file) => file,
        Err(error) => return ("Unreadable".into(), escape(error), None),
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
    let what = format!("{mode} · {players}")
        + &if desk.settings.value.hide_results {
            String::new()
        } else {
            format!(" · {length} · {ending}")
        };
    let title = desk.titles.named(Some(&setup.game));
    let shown = title.map_or_else(|_| setup.clone(), |title| (title.relabelled)(setup));
    let detail = format!("{} rules · {}", shown.ruleset_name, names.join(", "));
    let was_interrupted = !replay.is_complete() && !setup.peers().is_empty();
    let sequel = Save::path(path)
        .exists()
        .then_some(Choice::Continue)
        .or(was_interrupted.then_some(Choice::Resume));
    (escape(what), escape(detail), sequel)
}
