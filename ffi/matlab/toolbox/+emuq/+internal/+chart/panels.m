function [handles, colours] = panels(count, across)
    % PANELS  Axes in a grid on the cleared figure, and the colours to draw in.
    %   A single panel takes the current axes instead, as plot would.
    colours = emuq.internal.chart.palette();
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
