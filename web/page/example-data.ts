/** Example data for Fit: orbital periods in years, by Kepler's third law, with one irrelevant column. */
export function createExampleTable(): File {
  const rows = Array.from({ length: 60 }, (_, index) => {
    const [distance, mass, tilt] = [
      0.3 + ((index * 37) % 60) / 6,
      0.4 + ((index * 23) % 60) / 25,
      (index * 11) % 30,
    ];
    return [distance, mass, tilt, Math.sqrt(distance ** 3 / mass)]
      .map((value) => value.toPrecision(6))
      .join();
  });
  return new File([["distance,star mass,tilt,period", ...rows].join("\n")], "orbits.csv");
}

/** Example clips for Label: 2D trajectories across a field with a pond at the origin. */
export function createExampleClips(): File {
  const rows = ["clip,step,x,y,speed,wet"];
  for (let clip = 1; clip <= 80; clip++) {
    let [x, y, heading] = [-1, 0, Math.sin(2.4 * clip)];
    const speed = 0.04 + 0.025 * Math.sin(3.7 * clip);
    for (let step = 0; step < 40; step++) {
      heading += 0.12 * Math.sin(1.3 * clip + 0.1 * step);
      [x, y] = [x + speed * Math.cos(heading), y + speed * Math.sin(heading)];
      rows.push(
        [
          `walk-${clip}`,
          step,
          ...[x, y, speed].map((value) => value.toFixed(3)),
          Number(Math.hypot(x, y) < 0.4),
        ].join(),
      );
    }
  }
  return new File([rows.join("\n")], "example-clips.csv");
}
