function [handles, colours] = panels(count, across)
    % PANELS  Axes in a grid on the cleared figure, and the colours to draw in.
    %   A single panel takes the current axes instead, as plot would.
    colours = struct('line', [0.10 0.35 0.60], 'fill', [0.75 0.85 0.94], 'guide', [0.5 0.5 0.5]);
    if count == 1
        handles = newplot();
        return
    end
    if nargin < 2
        across = ceil(sqrt(count));
    end
    clf();
    handles = cell(1, count);
    for k = 1:count
        handles{k} = subplot(ceil(count / across), across, k);
    end
    handles = [handles{:}];
end
