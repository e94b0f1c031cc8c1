function s = bounded(quantity, varargin)
    % BOUNDED  State a quantity's limits.
    %   S = emuq.bounded(QUANTITY, 'lower', L, 'upper', U) takes either or both, each as one value
    %   or one for each row. A lower limit of 0 on emuq.slope_at makes an emulator rise there.
    %
    %   See also emuq.known, emuq.slope_at, emuq.emulate_informed.
    if nargin < 2
        error('emuq:value', 'give lower, upper or both');
    end
    chosen = emuq.internal.options(struct('lower', -Inf, 'upper', Inf), varargin);
    s = emuq.internal.quantity.statement(quantity, chosen);
end
