function varargout = for_kind(job, object, varargin)
    % FOR_KIND  Calls the function in the package JOB that is named after the object's kind.
    if ~isa(object, 'emuq_object')
        error('emuq:type', 'object must be an emuq object, but is of class %s', class(object));
    end
    fields = to_struct(object);
    [varargout{1:nargout}] = feval(['emuq.internal.' job '.' fields.kind], fields, varargin{:});
end
