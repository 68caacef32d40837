//! Writes JSON that reads and diffs well: a line for each top-level key, and for each item of a top-level list.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The depth inside the outermost object, and inside a list directly in it.
const TOP_OBJECT: usize = 1;
const TOP_LIST: usize = 2;

pub(crate) fn write(document: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, Layout { depth: 0 });
    document.serialize(&mut serializer).expect("a document has only text keys, and writing to memory cannot fail");
    String::from_utf8(bytes).expect("serde_json writes UTF-8")
}

struct Layout {
    depth: usize,
}

impl Layout {
    fn open<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &str) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(bracket.as_bytes())
    }

    fn close<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &str) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(bracket.as_bytes())
    }

    fn separate<W: Write + ?Sized>(&self, writer: &mut W, first: bool, new_line: bool) -> io::Result<()> {
        match (first, new_line) {
            (true, false) => Ok(()),
            (false, false) => writer.write_all(b", "),
            (true, true) => write!(writer, "\n{}", "  ".repeat(self.depth)),
            (false, true) => write!(writer, ",\n{}", "  ".repeat(self.depth)),
        }
    }
}

impl Formatter for Layout {
    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, "{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.separate(writer, first, self.depth == TOP_OBJECT)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, if self.depth == TOP_OBJECT { "\n}\n" } else { "}" })
    }

    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, "[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.separate(writer, first, self.depth == TOP_LIST)
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, if self.depth == TOP_LIST { "\n  ]" } else { "]" })
    }
}
