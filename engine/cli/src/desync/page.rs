//! Writes a conclusion as one HTML page, with its images embedded.

use std::path::Path;

use data_encoding::BASE64;
use gemlock_core::Setup;
use gemlock_core::desync::Divergence;

use super::Conclusion;
use super::wording::TitledTable;
use crate::{Error, Games, OutputFile, terminal};

const START: &str = "<!doctype html>\n<html lang=\"en\" class=\"gemlock-desync\">\n";
const HEAD: &str = r#"<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
  body { margin: 2rem auto; padding: 0 1.5rem; max-width: 110rem; background: #10131a; color: #dfe4ee; font: 16px/1.5 system-ui, sans-serif }
  h1 { margin: 0; font-size: 1.6rem } h2 { margin: 1.6rem 0 .4rem; font-size: 1.1rem }
  .quiet, th, figcaption { color: #98a2b8 } .verdict { color: #ffcf70; font-size: 1.1rem }
  .warning { padding: .6rem 1rem; border: 1px solid #ff8f70; color: #ff8f70; font-weight: bold }
  .images { display: flex; flex-wrap: wrap; gap: 1rem } figure { flex: 1 1 32rem; margin: 0 } img { width: 100% }
  table { border-collapse: collapse } th, td { padding: .2rem 1.6rem .2rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid #262c3a }
  td { font: 14px/1.5 ui-monospace, monospace; overflow-wrap: anywhere } td:first-child { white-space: nowrap }
</style>
"#;

/// Draws each side of a finding that has a state, with the differences marked.
pub type Illustrate = fn(&Setup, &Divergence) -> Result<Vec<Illustration>, Error>;

/// One image of a page.
#[non_exhaustive]
pub struct Illustration {
    /// Whose state it shows.
    pub caption: String,
    /// The image as a PNG file.
    pub png: Vec<u8>,
}

impl Illustration {
    /// An image and its caption.
    pub fn new(caption: String, png: Vec<u8>) -> Self {
        Self { caption, png }
    }
}

pub(super) fn check_path(path: &Path) -> Result<OutputFile, Error> {
    OutputFile::new(path, "html", |start| start.starts_with(START.as_bytes()))
}

impl Conclusion {
    pub(super) fn to_html(&self, games: &Games) -> String {
        let mut page = format!("{START}{HEAD}{}", tag("title", "", &self.headline()));
        page.extend(self.warning.iter().map(|warning| tag("p", "warning", warning)));
        page += &tag("h1", "", &self.headline());
        let heading = self.heading(games);
        page.extend(heading.map(|heading| tag("p", "quiet", &console::strip_ansi_codes(&heading))));
        page.extend(self.finding.iter().map(|finding| tag("p", "verdict", &finding.verdict)));
        page.extend(self.remarks.iter().map(|remark| tag("p", "", remark)));
        page += &self.images(games).unwrap_or_else(|error| {
            terminal::warn(format_args!("the page has no pictures: {error}"));
            tag("p", "quiet", &format!("There are no pictures: {error}"))
        });
        for TitledTable { title, rows } in self.sections(true) {
            page += &(tag("h2", "", &title) + "<table>\n");
            for (number, row) in rows.iter().enumerate() {
                let cells: String = row
                    .iter()
                    .map(|cell| tag(if number == 0 { "th" } else { "td" }, "", cell))
                    .collect();
                page += &format!("<tr>{cells}</tr>\n");
            }
            page += "</table>\n";
        }
        page + "</html>\n"
    }

    fn images(&self, games: &Games) -> Result<String, Error> {
        let Some((setup, finding)) = self.setup.as_ref().zip(self.finding.as_ref()) else {
            return Ok(String::new());
        };
        let illustrate = games.0.find(Some(&setup.game))?.front.illustrate;
        let figure = |Illustration { caption, png }| {
            let (caption, png) = (tag("figcaption", "", &caption), BASE64.encode(&png));
            format!(
                "<figure>{caption}<img alt=\"The state, with the differences marked\" src=\"data:image/png;base64,{png}\"></figure>\n"
            )
        };
        let images = illustrate.map_or(Ok(Vec::new()), |illustrate| illustrate(setup, finding))?;
        Ok(format!(
            "<div class=\"images\">\n{}</div>\n",
            images.into_iter().map(figure).collect::<String>()
        ))
    }
}

fn tag(name: &str, class: &str, text: &str) -> String {
    let class = if class.is_empty() { String::new() } else { format!(" class=\"{class}\"") };
    format!("<{name}{class}>{}</{name}>", html_escape::encode_text(&terminal::escape(text)))
}
