//! SVG drawings. usvg works out their styles, units and references, once they have been weighed and tidied.

mod faults;
mod outlines;
mod source;
mod survey;
mod tidy;
mod trace;
mod weigh;

use std::panic::{AssertUnwindSafe, catch_unwind};

use kurbo::Rect;
use usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use self::source::Source;
use crate::draft::{Draft, Place};
use crate::error::{Error, Result};
use crate::report::Report;
use crate::units::Scale;
use crate::xml::Xml;
use crate::{Properties, Units};

pub(crate) fn read(xml: &Xml<'_>, units: Units) -> Result<(Draft, Properties)> {
    let (source, mut report) = (Source::new(xml), Report::default());
    weigh::check(&source)?;
    let (subjects, properties) = survey::subjects(&source, &mut report);
    let tree = load(&tidy::document(&source))?;
    let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
    let mut draft = Draft::new(Scale::new(units, page)?, report);

    let drawn =
        trace::drawn_paths(&tree, subjects.iter().flat_map(|subject| &subject.members).map(|member| &*member.key));
    for subject in &subjects {
        let mut parts = Vec::new();
        for member in &subject.members {
            let figures = outlines::of(member, &drawn[&*member.key], &mut draft)?;
            parts.extend(figures.into_iter().map(|figure| (figure, member.settings.clone())));
        }
        if !parts.is_empty() {
            draft.add_object(subject.object.clone(), &subject.owner, Place::default(), parts)?;
        }
    }
    Ok((draft, properties))
}

fn load(document: &str) -> Result<Tree> {
    let options = Options { style_sheet: Some(tidy::STYLE_SHEET.to_owned()), ..Options::default() };
    // The tidied document has no images. By default, usvg would read them from disk.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    #[allow(clippy::needless_update, reason = "it has more fields if another crate turns on usvg's feature for text")]
    let resolvers = Resolvers { image_href, ..Resolvers::default() };
    // usvg takes it for granted that products of a drawing's numbers stay finite.
    match catch_unwind(AssertUnwindSafe(|| Tree::from_str(document, &options, &resolvers))) {
        Ok(Ok(tree)) => Ok(tree),
        Ok(Err(usvg::Error::InvalidSize)) => Err(Error::new("the drawing's width and height must be above zero")),
        Ok(Err(error)) => Err(Error::new(format_args!("the drawing cannot be read: {error}"))),
        Err(_) => Err(Error::new("the SVG reader broke down on this drawing")),
    }
}
