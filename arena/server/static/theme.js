// Not a module, so that it runs before the first paint and the page never flashes the other theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
document.documentElement.classList.toggle("signed-in", sessionStorage.getItem("token") !== null);
