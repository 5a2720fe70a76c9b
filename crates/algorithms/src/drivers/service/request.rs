//! What is special about one request.

/// What [`Service::choose_for`](crate::Service::choose_for) is told of one request. It limits that choice, and no other.
///
/// ```
/// use sidelong_algorithms::{Request, Service, ServiceSetting, catalogue::Options};
///
/// let service = Service::new("scout", &Options::new(), ServiceSetting::new(["eu", "us"])?, 7)?;
/// let first = service.choose()?;
/// let retry = service.choose_for(&Request::new().excluding([first.name()]))?;
/// assert_ne!(retry.name(), first.name());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Request<'a> {
    pub(super) context: Option<&'a str>,
    pub(super) among: Option<Vec<&'a str>>,
    pub(super) exclude: Vec<&'a str>,
}

impl<'a> Request<'a> {
    /// A request that any available action may take, with no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives its context: any name, such as the hour or the kind of client. Only `scout` uses it.
    pub fn in_context(self, context: &'a str) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Allows only these actions.
    pub fn among(self, actions: impl IntoIterator<Item = &'a str>) -> Self {
        Self { among: Some(actions.into_iter().collect()), ..self }
    }

    /// Rules out these actions, as for a retry or a hedge.
    pub fn excluding(mut self, actions: impl IntoIterator<Item = &'a str>) -> Self {
        self.exclude.extend(actions);
        self
    }
}
