//! The Maze tab: drawing, saving and sharing the template.

use egui::{Button, TextEdit, Ui};

use super::{PanelIo, section};
use crate::actions;
use crate::state::{Intent, LibraryAction, PlayerAction, TemplateEdit, Tool};

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>) {
    ui.label(format!("The path is {:.0} cells long.", io.state.path().length()));
    if io.cx.is_own {
        show_template(ui, io);
        show_sharing(ui, io);
        show_saved_mazes(ui, io);
    }
}

fn show_template(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let template = state.template();
    let built =
        template.cells().iter().filter(|&&cell| !state.path().walls().is_free(cell)).count();
    ui.weak(match template.cells().len() {
        0 if cx.has_new_layout() => {
            "A template is a plan to build on. This board is new in every match.".into()
        }
        0 => "A template is a plan to build on. It stays from match to match.".into(),
        all => format!(
            "The template makes it {:.0} long, and has {built} of {all} walls built.",
            template.path_length()
        ),
    });
    ui.horizontal_wrapped(|ui| {
        let draw = Button::new(keys.titled("Draw", &actions::EDIT_MAZE));
        let draw = ui.add(draw.selected(state.tool() == Tool::Template));
        let tooltip = "Drag over the board to add cells, or to take them out.";
        io.on_click(draw.on_hover_text(tooltip), Intent::ToggleTool(Tool::Template));
        let suggest = ui.add_enabled(cx.allows_suggestions(), Button::new("Suggest"));
        let suggest = suggest
            .on_hover_text("A long maze for this board. Each click gives another.")
            .on_disabled_hover_text("Against other people, the maze is your own work.");
        io.on_click(suggest, TemplateEdit::Suggest);
        let tooltip = "Takes what you have built as the template.";
        io.on_click(ui.button("From board").on_hover_text(tooltip), TemplateEdit::CopyBoard);
        io.on_click(ui.button("Clear"), TemplateEdit::Clear);
    });
    ui.horizontal(|ui| {
        let build = ui.button(keys.titled("Build on its next cell", &actions::PLACE_NEXT));
        io.on_click(build, PlayerAction::BuildOnTemplate);
        let undo = ui.add_enabled(template.can_undo(), Button::new("Undo"));
        let tooltip = "Takes back the last change to the template.";
        io.on_click(undo.on_hover_text(tooltip), TemplateEdit::Undo);
    });
    let (is_enabled, auto_fills) = (template.is_enabled(), template.auto_fills());
    let checkbox = ui.checkbox(&mut { is_enabled }, "Use the template");
    io.on_click(checkbox, TemplateEdit::SetEnabled(!is_enabled));
    let checkbox = ui.checkbox(&mut { auto_fills }, "Fill it in just before the timer ends");
    io.on_click(checkbox, TemplateEdit::SetAutoFill(!auto_fills));
}

fn show_sharing(ui: &mut Ui, io: &mut PanelIo<'_>) {
    section(ui, "Share");
    ui.horizontal(|ui| {
        if ui.button("Copy as text").clicked() {
            ui.ctx().copy_text(io.state.template().text(io.cx.game.layout()));
            io.emit(Intent::Notify("The maze is copied"));
        }
        let mut pasted = String::new();
        let field = TextEdit::multiline(&mut pasted).desired_rows(1).hint_text("Paste a maze here");
        if ui.add(field).accessible_name("Paste a maze").changed() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if !pasted.is_empty() {
            io.emit(Intent::Library(LibraryAction::Paste(pasted)));
        }
    });
}

fn show_saved_mazes(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let library = io.state.library();
    section(ui, "Saved mazes");
    ui.horizontal(|ui| {
        let mut name = library.name().to_owned();
        let field = TextEdit::singleline(&mut name).char_limit(40).hint_text("Name");
        if ui.add(field.desired_width(220.0)).accessible_name("Name of the maze").changed() {
            io.emit(Intent::Library(LibraryAction::SetName(name)));
        }
        io.on_click(ui.button("Save"), Intent::Library(LibraryAction::Save));
    });
    for path in library.saved() {
        let name = gemlock_text::escape(path.file_stem().unwrap_or_default().display());
        let button = ui.add(Button::new(name).truncate()).on_hover_text(path.display().to_string());
        io.on_click(button, Intent::Library(LibraryAction::Load(path.clone())));
    }
}
