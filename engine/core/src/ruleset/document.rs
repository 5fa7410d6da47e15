//! Parses a TOML file into a tree of plain values, and finds the line of a key.

use serde_json::{Map, Value as Json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::{MAX_BYTES, RulesetError};

const MAX_KEY_BYTES: usize = 40;
const MAX_NESTING: usize = 12;

pub(super) struct Document<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

impl Document<'_> {
    /// Parses text with any kind of line end, and passes the document to `read`.
    pub(super) fn parse<T>(
        text: &str,
        read: impl FnOnce(&Document) -> Result<T, RulesetError>,
    ) -> Result<T, RulesetError> {
        check_size(text)?;
        let text = &gemlock_text::normalize_line_ends(text);
        check_nesting(text)?;
        let table = DeTable::parse(text).map_err(|error| {
            let line = error.span().map(|span| line_at(text, span.start));
            let quoted = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            let quoted: String = quoted.trim().chars().take(60).collect();
            let problem = format!("{} in `{quoted}`", error.message());
            RulesetError { line, ..RulesetError::at("", problem) }
        })?;
        let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        read(&Document { text, root })
    }

    /// Converts the document to a tree. Keys and words become lower case, and a decimal becomes the
    /// string that was written.
    pub(super) fn to_tree(&self) -> Result<Json, RulesetError> {
        convert(self.root.get_ref(), "")
    }

    /// Adds the line of the error's key, or of the nearest table above it that the file has.
    pub(super) fn locate(&self, error: RulesetError) -> RulesetError {
        let mut value = &self.root;
        let mut offset = None;
        for name in error.key.split(['.', '[', ']']).filter(|name| !name.is_empty()) {
            let found = match value.get_ref() {
                DeValue::Table(table) => {
                    let entry = table.iter().rfind(|(key, _)| key.get_ref().to_lowercase() == name);
                    entry.map(|(key, value)| (key.span().start, value))
                }
                DeValue::Array(items) => {
                    let item = name.parse().ok().and_then(|index: usize| items.get(index));
                    item.map(|item| (item.span().start, item))
                }
                _ => None,
            };
            let Some((start, inner)) = found else { break };
            value = inner;
            offset = Some(start);
        }
        RulesetError { line: offset.map(|offset| line_at(self.text, offset)), ..error }
    }
}

pub(super) fn check_size(text: &str) -> Result<(), RulesetError> {
    if text.len() > MAX_BYTES {
        let problem = format!("a ruleset has at most {MAX_BYTES} bytes, not {}", text.len());
        return Err(RulesetError::at("", problem));
    }
    Ok(())
}

/// Refuses TOML that nests too deeply to parse safely. The parser limits brackets and dotted keys
/// each by itself, and together they can overflow a stack.
pub fn check_nesting(text: &str) -> Result<(), RulesetError> {
    let mut brackets = 0_usize;
    let mut dots = 0;
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => brackets += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                brackets = brackets.saturating_sub(1);
            }
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        if brackets.max(dots) > MAX_NESTING {
            let problem = format!("brackets and dotted keys nest at most {MAX_NESTING} deep");
            let line = Some(line_at(text, token.span().start()));
            return Err(RulesetError { line, ..RulesetError::at("", problem) });
        }
    }
    Ok(())
}

pub(super) fn child(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn convert(value: &DeValue<'_>, key: &str) -> Result<Json, RulesetError> {
    Ok(match value {
        DeValue::String(word) => word.trim().to_lowercase().into(),
        DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix())
            .map_or_else(|_| integer.to_string().into(), Json::from),
        DeValue::Float(decimal) => decimal.as_str().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(items) => {
            let item = |(index, item): (_, &Spanned<_>)| {
                convert(item.get_ref(), &format!("{key}[{index}]"))
            };
            items.iter().enumerate().map(item).collect::<Result<_, _>>()?
        }
        DeValue::Table(table) => {
            let mut tree = Map::new();
            for (name, value) in table {
                let name = name.get_ref().to_lowercase();
                // Each level copies the path above it, so unbounded keys would take quadratic time.
                if name.len() > MAX_KEY_BYTES {
                    let problem = format!("a key has at most {MAX_KEY_BYTES} letters");
                    return Err(RulesetError::at(key, problem));
                }
                let key = child(key, &name);
                if tree.insert(name, convert(value.get_ref(), &key)?).is_some() {
                    return Err(RulesetError::at(key, "given twice, in different letter case"));
                }
            }
            tree.into()
        }
    })
}
