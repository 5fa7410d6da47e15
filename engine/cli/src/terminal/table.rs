use std::fmt::{self, Display};

use console::{Alignment, measure_text_width, pad_str, style};

use super::escape;

/// Rows in aligned columns. Every cell is escaped, and a column of numbers is set to the right.
pub struct TextTable {
    rows: Vec<Vec<String>>,
    has_heading: bool,
}

impl TextTable {
    /// A table under a row of headings.
    pub fn new(headings: impl IntoIterator<Item = impl Display>) -> Self {
        Self { rows: vec![headings.into_iter().map(escape).collect()], has_heading: true }
    }

    /// Labels on the left, and their values on the right.
    pub fn of_facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let row = |(label, value)| vec![escape(label), escape(value)];
        Self { rows: facts.into_iter().map(row).collect(), has_heading: false }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        self.rows.push(cells.into_iter().map(escape).collect());
    }

    fn column(&self, index: usize) -> (usize, Alignment) {
        let cells = self.rows.iter().filter_map(|row| row.get(index));
        let width = cells.clone().map(|cell| measure_text_width(cell)).max().unwrap_or(0);
        let is_number =
            |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || "-.,%<>".contains(c));
        let is_numeric = self.has_heading && cells.skip(1).all(is_number);
        (width, if is_numeric { Alignment::Right } else { Alignment::Left })
    }
}

impl Display for TextTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let columns: Vec<_> = (0..columns).map(|index| self.column(index)).collect();
        for (number, row) in self.rows.iter().enumerate() {
            let mut line = String::new();
            for (index, (cell, &(width, side))) in row.iter().zip(&columns).enumerate() {
                let is_label = if self.has_heading { number == 0 } else { index == 0 };
                let cell = if is_label { style(cell).dim() } else { style(cell) };
                line += &pad_str(&cell.to_string(), width, side, None);
                line += "  ";
            }
            writeln!(formatter, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aligns_wide_letters_and_numbers() {
        let mut table = TextTable::new(["Name", "Score"]);
        table.row(["宝石宝", "7"]);
        table.row(["a\n", "1,200"]);
        let text = table.to_string();
        assert_eq!(
            console::strip_ansi_codes(&text),
            "Name    Score\n宝石宝      7\na\\n     1,200\n"
        );
    }
}
