// One look for every Plotly chart.

const FONT = getComputedStyle(document.body).fontFamily;

/** Plotly reads tags such as <b> in its text. */
const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function chart(node, traces, layout) {
  const axis = ({ title = "", ticktext, ...rest } = {}) => ({
    title: { text: plain(shortened(title, 56)), standoff: 6, font: { size: 12 } },
    ticktext: ticktext?.map((text) => plain(shortened(text, 18))),
    automargin: true,
    fixedrange: true,
    zeroline: false,
    gridcolor: "#EEF1F4",
    linecolor: COLOUR.light,
    ...rest,
  });
  return Plotly.react(
    node,
    traces.map((trace) => ({ hoverinfo: "skip", ...trace, name: plain(trace.name ?? "") })),
    {
      width: node.clientWidth || 320,
      height: 250,
      margin: { l: 48, r: 8, t: 8, b: 40 },
      font: { family: FONT, size: 12, color: COLOUR.ink },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", font: { size: 11 }, itemclick: false, itemdoubleclick: false },
      hovermode: "closest",
      hoverlabel: { bgcolor: "white", bordercolor: COLOUR.grey, font: { family: FONT, color: COLOUR.ink } },
      dragmode: false,
      ...layout,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    },
    { displayModeBar: false, doubleClick: false, showTips: false, typesetMath: false },
  );
}

/** Buttons that save the chart in `node`, under the name that `name()` gives at that moment. */
function pictureButtons(node, name) {
  const save = async (format) => {
    const { width, height } = node.layout;
    download(`${name()}.${format}`, await Plotly.toImage(node, { format, width, height, scale: format === "png" ? 3 : 1 }));
  };
  const buttons = ["svg", "png"].map((format) => button(format.toUpperCase(), () => save(format), "link"));
  return element("span", { className: "save" }, "Save as", ...buttons);
}
