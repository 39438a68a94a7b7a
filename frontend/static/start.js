const placeholder = document.getElementById("start-up");
try {
  const { default: start } = await import(`/${placeholder.dataset.build}.js`);
  await start();
  placeholder.remove();
} catch (error) {
  placeholder.textContent = "Baton could not start. Reload the page to try again. Baton 启动失败，请刷新页面重试。";
  throw error;
}
