// The figures that any program's results can have: intervals, sizes and the performance models.

const Models = {
  intervals(findings) {
    const shown = findings.filter((finding) => finding.ratio?.[1] > 0).slice(0, 20);
    if (shown.length === 0) return [];
    return [
      (figure) => {
        const ends = shown.flatMap((finding) => finding.ratio).filter((end) => end > 0);
        const chart = new Chart(figure, "New time over base time, with its interval", {
          x: { label: "ratio; above 1 is slower", log: true, values: [1, ...ends] },
          rows: shown.map((finding) => finding.name),
        });
        const one = chart.x(1);
        chart.add("line", { x1: one, x2: one, y1: chart.top, y2: chart.bottom, stroke: "var(--ink)" });
        shown.forEach((finding, i) => {
          const [low, value, high] = finding.ratio;
          const y = chart.y(i);
          const stroke = finding.fails ? "var(--bad)" : "var(--faint)";
          const x1 = low > 0 ? chart.x(low) : chart.left;
          const x2 = high > 0 ? chart.x(high) : chart.right;
          const tip = `${finding.name}\n${finding.change} (${finding.interval})`;
          chart.add("line", { x1, x2, y1: y, y2: y, stroke, "stroke-width": 2 });
          chart.add("circle", { cx: chart.x(value), cy: y, r: 4, fill: stroke }, tip);
          chart.text(chart.right + 8, y + 4, finding.verdict);
        });
      },
    ];
  },

  // The benchmarks that are named NAME/ARGUMENT.
  byArgument(rows) {
    const pattern = /^([^/]+)\/(?:\w+:)?([1-9]\d*)(\/real_time|\/manual_time)?$/;
    const swept = rows.filter((row) => row.ns > 0 && pattern.test(row.name));
    return Page.groups(swept, (row) => pattern.exec(row.name)[1]).flatMap(([name, own]) => {
      const points = own.map((row) => ({
        x: Number(pattern.exec(row.name)[2]),
        y: row.ns,
        tip: `${row.name}\n${Page.duration(row.ns)}`,
      }));
      return Chart.curves(name, { label: "argument" }, [[name, points]], "ns");
    });
  },

  rooflines(rows) {
    const titleOf = ({ roof }) => {
      const threads = `, ${roof.threads} thread${roof.threads === 1 ? "" : "s"}`;
      return `Roofline: ${roof.processor}, ${roof.precision}${roof.processor === "cpu" ? threads : ""}`;
    };
    const placed = rows.filter((row) => row.roof);
    return Page.groups(placed, titleOf).map((group) => (figure) => Models.roofline(figure, ...group));
  },

  roofline(figure, title, rows) {
    const roofs = rows.map((row) => row.roof);
    // A row that took turns with its roofs has its own. The line is that of the rows which it binds.
    const typical = (own, rateOf, binds) =>
      Math.max(d3.median(own, rateOf), d3.max(own.filter(binds), rateOf) ?? 0);
    const slopes = Page.groups(roofs, (roof) => roof.level).map(([level, own]) => [
      level,
      typical(own, (roof) => roof.bandwidth, (roof) => roof.bound === level && roof.fraction > 0.7),
    ]);
    const peaks = Page.groups(roofs, (roof) => roof.lanes || d3.max(roofs, (r) => r.lanes)).map(([, own]) =>
      typical(own, (roof) => roof.peak, (roof) => roof.bound === "compute" && roof.fraction > 0.7),
    );
    const peak = d3.max(peaks);
    const from = Math.min(d3.min(roofs, (r) => r.intensity), peak / d3.max(slopes, (s) => s[1])) / 3;
    const to = Math.max(d3.max(roofs, (r) => r.intensity), peak / d3.min(slopes, (s) => s[1])) * 2;
    const point = ({ name, roof }) => ({
      x: roof.intensity,
      y: roof.gflops,
      tip: `${name}\n${Page.number(roof.gflops)} GFLOP/s at ${Page.number(roof.intensity)} FLOP/byte
${Page.percent(roof.fraction)} of the ${roof.bound} roof`,
    });
    const behind = (chart) => {
      for (const [level, bandwidth] of slopes) {
        chart.line([[from, from * bandwidth], [peak / bandwidth, peak]], "var(--faint)");
        const [x, y] = [chart.x(from), chart.y(from * bandwidth)];
        const slope = Math.atan2(chart.y(peak) - y, chart.x(peak / bandwidth) - x);
        const transform = `translate(${x},${y}) rotate(${(slope * 180) / Math.PI})`;
        chart.text(6, -4, `${level} ${Page.number(bandwidth)} GB/s`, { transform });
      }
      for (const flat of peaks) {
        const start = Math.max(from, flat / d3.max(slopes, (s) => s[1]));
        chart.line([[start, flat], [to, flat]], "var(--faint)", flat === peak ? "none" : "4 3");
        const label = `${Page.number(flat)} GFLOP/s`;
        chart.text(chart.x(to), chart.y(flat) - 4, label, { "text-anchor": "end" });
      }
    };
    const nameOf = (row) => `${row.backend ?? "data"} in ${row.roof.level}`;
    const levels = slopes.map(([level]) => level);
    const styleOf = (row) => {
      const shape = levels.indexOf(row.roof.level);
      return { ...Chart.style(row.hue ?? shape, shape), faint: rows.length > 150 && !row.isMain };
    };
    Chart.plot(figure, title, {
      x: { label: "FLOP/byte", log: true, values: [from, to] },
      y: { label: "GFLOP/s", log: true, values: [peak * 1.2, ...slopes.map((s) => from * s[1])] },
      series: Page.groups(rows, nameOf).map(([name, own]) => [name, own.map(point), styleOf(own[0])]),
      joined: false,
      behind,
    });
  },

  cascades(applications, platforms) {
    const shown = applications.slice(0, 10);
    const draw = (title, label, pointsOf) => (figure) =>
      Chart.plot(figure, title, {
        x: {
          label: "platforms, each application's best first",
          ticks: platforms.length <= 20 ? platforms.map((_, i) => i + 1) : undefined,
        },
        y: { label, values: [0, 1] },
        series: shown.map((one) => [one.name, pointsOf(one)]),
      });
    const efficiencies = (one) =>
      one.efficiencies
        .map((y, i) => ({ y, tip: `${one.name}\n${platforms[i]}: ${Page.percent(y)}` }))
        .sort((a, b) => b.y - a.y)
        .map((point, i) => ({ ...point, x: i + 1 }));
    const cascade = (one) =>
      one.cascade.map((y, i) => ({ x: i + 1, y, tip: `${one.name}\nbest ${i + 1}: ${y.toFixed(4)}` }));
    return [
      draw("Efficiency cascade", "efficiency", efficiencies),
      draw("Portability cascade", "portability", cascade),
    ];
  },
};
