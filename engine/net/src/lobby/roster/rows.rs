//! Splits a roster's text into its header and a row for each player.
//!
//! A key cannot be mistaken for anything else, so the character beside it reveals its row's
//! delimiter. That lets one file mix a spreadsheet's rows with lines that `gemlock key` has
//! appended. The `csv` crate then splits each row, with that row's own delimiter.

use gemlock_core::Key;

use super::RosterError;
use super::header::{self, Header};

/// The cell delimiters, starting with the one that is least likely to be part of a name.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
/// What people type between a name and a key, where the rest of the line is the name.
const PUNCTUATION: [char; 5] = [':', '=', '：', '，', '；'];

/// The most rows of titles and headings, not counting blank ones and comments.
const MAX_PREAMBLE_ROWS: usize = 100;
/// A word with this many hex digits counts as a damaged key, and not as part of a title.
const NEAR_KEY_DIGITS: usize = 32;

pub(super) struct Sheet {
    pub(super) header: Option<Header>,
    /// The players' rows. There is at least one.
    pub(super) entries: Vec<PlayerRow>,
}

/// One player's row.
pub(super) struct PlayerRow {
    pub(super) line: usize,
    pub(super) key: Key,
    /// The text beside the key in the same cell or line, as in the output of `gemlock key --name`.
    pub(super) inline_name: String,
    /// The row's cells, with the key's cell blanked. Empty unless the row is part of a table.
    pub(super) cells: Vec<String>,
    pub(super) layout: Option<Layout>,
}

/// A table's delimiter and the column of its keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub(super) delimiter: char,
    pub(super) key_column: usize,
}

/// A key, and the text on both sides of it.
struct KeyInText<'a> {
    before: &'a str,
    key: Key,
    after: &'a str,
}

impl Sheet {
    pub(super) fn read(text: &str) -> Result<Self, RosterError> {
        let text = gemlock_text::normalize_line_ends(text.trim_start_matches('\u{feff}'));
        let delimiter = usual_delimiter(&text);
        let mut sheet = Self { header: None, entries: Vec::new() };
        let mut preamble = Vec::new();
        let mut rest = &*text;
        let mut line = 1;
        while let Some(mut row) = rest.split_inclusive('\n').next() {
            let is_preamble = sheet.entries.is_empty();
            if !is_skipped(row, line, is_preamble)? {
                let own = find_keys(row).next().and_then(|found| found.delimiter());
                let cells;
                (cells, row) = split(rest, own.unwrap_or(delimiter));
                match sheet.entry(line, row, &cells, own.unwrap_or(delimiter), &preamble)? {
                    Some(entry) => sheet.entries.push(entry),
                    None if has_near_key(row) => return Err(RosterError::NoKey { line }),
                    None if is_preamble && preamble.len() < MAX_PREAMBLE_ROWS => {
                        preamble.push(Header { line, cells });
                    }
                    None if !is_preamble && sheet.is_header_again(row, &cells) => {}
                    None => return Err(RosterError::NoKey { line }),
                }
            }
            rest = &rest[row.len()..];
            line += row.matches('\n').count();
        }
        match (sheet.entries.first(), preamble.last()) {
            (Some(_), _) => Ok(sheet),
            (None, Some(row)) if !row.mentions_keys() => Err(RosterError::NoKey { line: row.line }),
            (None, _) => Err(RosterError::Empty),
        }
    }

    /// Parses a player's row. `None` if it has no key. The first player's row also decides which
    /// row was the header.
    fn entry(
        &mut self,
        line: usize,
        row: &str,
        cells: &[String],
        delimiter: char,
        preamble: &[Header],
    ) -> Result<Option<PlayerRow>, RosterError> {
        let Some(whole) = find_keys(row).next() else { return Ok(None) };
        if find_keys(row).any(|other| other.key != whole.key) {
            return Err(RosterError::SeveralKeys { line });
        }
        let with_key = |(column, cell)| Some((column, find_keys(cell).next()?));
        let (key_column, found) = (cells.iter().map(String::as_str).enumerate())
            .find_map(with_key)
            .ok_or(RosterError::NoKey { line })?;
        if self.entries.is_empty() && cells.len() > 1 {
            self.header = Header::choose(preamble, key_column)?;
        }
        let layout = Layout { delimiter, key_column };
        // `KEY Smith, Jo` is one name, unless such lines fill a column of a wider table.
        let is_like =
            |first: &PlayerRow| first.layout == Some(layout) && !first.inline_name.is_empty();
        let is_cell = self.header.as_ref().is_some_and(|header| header.may_head_lines(key_column))
            && self.entries.first().is_none_or(is_like);
        let plain = whole.name().filter(|_| whole.delimiter().is_none() && !is_cell);
        let key = whole.key;
        if let Some(inline_name) = plain {
            if has_email_beside(&inline_name) && !row.contains(&quote(&inline_name)) {
                return Err(RosterError::EmailInName { line });
            }
            return Ok(Some(PlayerRow { line, key, inline_name, cells: Vec::new(), layout: None }));
        }
        let inline_name = found.name().ok_or(RosterError::NoKey { line })?;
        let blanked = |cell: &String| match find_keys(cell).next() {
            Some(_) => String::new(),
            None => cell.clone(),
        };
        let cells = cells.iter().map(blanked).collect();
        Ok(Some(PlayerRow { line, key, inline_name, cells, layout: Some(layout) }))
    }

    /// Whether a row repeats the header, as where two exports were concatenated.
    fn is_header_again(&self, row: &str, cells: &[String]) -> bool {
        header::has_only_heading_words(row)
            || self.header.as_ref().is_some_and(|it| it.cells == cells)
    }
}

impl KeyInText<'_> {
    /// The delimiter that stands next to the key, past any spaces and the key's own quotes.
    fn delimiter(&self) -> Option<char> {
        let is_padding = |character: char| character != '\t' && character.is_whitespace();
        let (before, after) = self.sides();
        let neighbours = [
            before.trim_end_matches(is_padding).chars().next_back(),
            after.trim_start_matches(is_padding).chars().next(),
        ];
        DELIMITERS.into_iter().find(|delimiter| neighbours.contains(&Some(*delimiter)))
    }

    /// The text on both sides, without quotes that hold the key alone.
    fn sides(&self) -> (&str, &str) {
        let before = self.before.trim_end_matches(' ').strip_suffix('"');
        let after = self.after.trim_start_matches(' ').strip_prefix('"');
        before.zip(after).unwrap_or((self.before, self.after))
    }

    /// The text on one side of the key, or `None` if both sides have text.
    fn name(&self) -> Option<String> {
        // A spreadsheet pads a short row with delimiters, and forms leave invisible marks.
        let is_padding = |character: char| character.is_whitespace() || ",;".contains(character);
        let is_empty = |side: &str| gemlock_text::name::is_blank(side.trim_matches(is_padding));
        let (before, after) = self.sides();
        let name = match (is_empty(before), is_empty(after)) {
            (true, true) => "",
            (true, false) => {
                let name = after.trim_start().trim_end_matches(is_padding);
                name.strip_prefix(PUNCTUATION).unwrap_or(name)
            }
            (false, true) => {
                let name = before.trim_end().trim_start_matches(is_padding);
                name.strip_suffix(PUNCTUATION).unwrap_or(name)
            }
            (false, false) => return None,
        };
        Some(unquote(name.trim()))
    }
}

/// The words of a text, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn find_keys(text: &str) -> impl Iterator<Item = KeyInText<'_>> {
    words(text).filter_map(|(at, word)| {
        let key = word.parse().ok()?;
        Some(KeyInText { before: &text[..at], key, after: &text[at + word.len()..] })
    })
}

fn has_near_key(text: &str) -> bool {
    words(text)
        .any(|(_, word)| word.bytes().filter(u8::is_ascii_hexdigit).count() >= NEAR_KEY_DIGITS)
}

/// Whether an email address stands beside other words, as if in a column of its own. Such a name is
/// refused, because names go into public replays.
fn has_email_beside(name: &str) -> bool {
    let divides = |it: char| it == ' ' || DELIMITERS.contains(&it) || PUNCTUATION.contains(&it);
    let is_email = |word: &str| {
        word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
    };
    name.contains(divides) && name.split(divides).any(is_email)
}

/// The delimiter beside the first player's key, or else the one in the line above it.
fn usual_delimiter(text: &str) -> char {
    let mut above = "";
    for line in text.lines().filter(|line| !matches!(is_skipped(line, 0, true), Ok(true))) {
        if let Some(found) = find_keys(line).next() {
            let in_header = || DELIMITERS.into_iter().find(|delimiter| above.contains(*delimiter));
            return found.delimiter().or_else(in_header).unwrap_or(',');
        }
        if line.contains(DELIMITERS) {
            above = line;
        }
    }
    ','
}

/// Whether a line is blank, a Markdown table's separator, or a comment.
fn is_skipped(text: &str, line: usize, is_preamble: bool) -> Result<bool, RosterError> {
    let is_filler = |character: char| character.is_whitespace() || ",;|:=\"-+".contains(character);
    let text = text.trim_start();
    // A spreadsheet quotes a comment that has a delimiter in it.
    let is_one_cell = |rest: &&str| !find_keys(rest).any(|found| found.before.contains('"'));
    let quoted = text.strip_prefix("\"#").filter(|rest| rest.starts_with(' ')).filter(is_one_cell);
    let remark = text.strip_prefix('#').or(quoted);
    let Some(remark) = remark else { return Ok(text.chars().all(is_filler)) };
    let is_numbered = remark.starts_with(|character: char| character.is_ascii_digit());
    let Some(found) = find_keys(remark).next() else {
        let heads_a_column = is_preamble && remark.starts_with(DELIMITERS);
        let lacks_its_key = is_numbered && remark.contains(DELIMITERS) && has_near_key(remark);
        return Ok(!heads_a_column && !lacks_its_key);
    };
    if remark.starts_with(char::is_whitespace)
        || found.before.trim_matches(['#', ' ', '"']).is_empty()
    {
        return Ok(true);
    }
    match (is_numbered, found.delimiter().is_some()) {
        (true, true) => Ok(false),
        (false, false) => Ok(true),
        _ => Err(RosterError::NameOrComment { line }),
    }
}

/// Reads the first row of a text, and returns its cells and its raw text. `csv` would drop quotes
/// that no spreadsheet writes, as in `"Ace" Jones`, so such a row is read again with quoting off.
fn split(text: &str, delimiter: char) -> (Vec<String>, &str) {
    let read = |has_quoting| {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(delimiter as u8)
            .quoting(has_quoting)
            .buffer_capacity(256)
            .from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        reader.read_record(&mut record).expect("text is split at ASCII bytes into text");
        (record, &text[..reader.position().byte() as usize])
    };
    let (mut record, mut row) = read(true);
    let mut written: Vec<_> = as_written(&record, row).unwrap_or_default();
    if written.is_empty() {
        (record, row) = read(false);
        written = record.iter().collect();
    }
    (written.into_iter().map(|cell| unquote(cell.trim()).trim().to_owned()).collect(), row)
}

/// The raw text of each cell of a record, or `None` if one is neither plain nor properly quoted.
fn as_written<'a>(record: &csv::StringRecord, mut row: &'a str) -> Option<Vec<&'a str>> {
    let take = |cell: &str| {
        let expected = if row.starts_with('"') { quote(cell) } else { cell.to_owned() };
        let written = row.get(..expected.len()).filter(|written| *written == expected)?;
        row = row.get(written.len() + 1..).unwrap_or_default();
        Some(written)
    };
    record.iter().map(take).collect()
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Undoes [`quote`], and leaves any other text as it is.
fn unquote(text: &str) -> String {
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let inner = inner.map(|inner| inner.replace("\"\"", "\""));
    inner.filter(|inner| quote(inner) == text).unwrap_or_else(|| text.to_owned())
}
