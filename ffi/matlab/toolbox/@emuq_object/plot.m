function varargout = plot(varargin)
    % PLOT  The same as emuq.plot.
    [varargout{1:nargout}] = emuq.plot(varargin{:});
end
