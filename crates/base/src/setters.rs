/// Makes a builder's methods from a table. Each takes the builder by value, sets one field and gives it back.
///
/// ```
/// #[derive(Default)]
/// struct Lamp {
///     watts: Option<f32>,
/// }
///
/// impl Lamp {
///     jostle2d_base::setters! {
///         /// This lamp with a bulb.
///         fn bulb(watts: f32) => watts = Some(watts);
///     }
/// }
/// assert_eq!(Lamp::default().bulb(40.0).watts, Some(40.0));
/// ```
#[macro_export]
macro_rules! setters {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) => $($field:ident).+ = $value:expr;)+) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $($argument: $type),*) -> Self {
            self.$($field).+ = $value;
            self
        }
    )+};
}
