function q = integral_over(lower, upper, varargin)
    % INTEGRAL_OVER  A simulator's integral over boxes, as a quantity.
    %   Q = emuq.integral_over(LOWER, UPPER) has a row for each pair of corners. An input whose
    %   limits are equal is held there. 'mean' and 'basis' are as for emuq.value_at.
    %
    %   See also emuq.value_at, emuq.known.
    q = emuq.internal.quantity.plain('integral', struct('lower', {lower}, 'upper', {upper}), ...
                                     varargin);
end
