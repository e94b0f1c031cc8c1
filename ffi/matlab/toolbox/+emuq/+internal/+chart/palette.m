function colours = palette()
    % PALETTE  The colours of every plot.
    colours = struct('line', [0.10 0.35 0.60], 'fill', [0.75 0.85 0.94], 'guide', [0.5 0.5 0.5], ...
                     'hit', [0.88 0.51 0.08], 'alarm', [0.75 0.10 0.15]);
end
