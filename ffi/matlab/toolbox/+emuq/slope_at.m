function q = slope_at(x, input, varargin)
    % SLOPE_AT  A simulator's derivative at points, as a quantity.
    %   Q = emuq.slope_at(X, INPUT) differentiates in the input of that name or position, which may
    %   be left out if there is only one. Several inputs give a mixed derivative. The option 'order'
    %   repeats it (1), and 'mean' and 'basis' are as for emuq.value_at.
    %
    %   See also emuq.value_at, emuq.known, emuq.bounded.
    if nargin < 2
        input = [];
    end
    q = emuq.internal.quantity.plain('slope', struct('order', 1, 'x', {x}, 'input', {input}), ...
                                     varargin);
end
